#pragma once

#include <cstdint>

namespace yoke::detail::gpu {

/// A number that differs between warps that run at once.
__device__ inline unsigned warp_number() {
  return blockIdx.x * ((blockDim.x + 31) / 32) + threadIdx.x / 32;
}

/// Adds atomically to two neighbouring words. Memory takes as long for a sector as for a word, so
/// in a whole warp, two lanes add the words of one in the same instruction, and then the other's.
__device__ inline void add_pair(std::uint64_t* words, std::uint64_t first, std::uint64_t second) {
  using Word = unsigned long long;
  constexpr unsigned whole_warp = 0xffff'ffff;
  auto one = reinterpret_cast<Word>(words);
  Word other = one + sizeof(Word);
  if (__activemask() == whole_warp) {
    unsigned lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    const bool odd = lane % 2 != 0;
    const Word address = __shfl_xor_sync(whole_warp, odd ? one : other, 1);
    const Word value = __shfl_xor_sync(whole_warp, odd ? Word{first} : Word{second}, 1);
    one = odd ? address : one;
    other = odd ? other : address;
    first = odd ? value : first;
    second = odd ? second : value;
  }
  // atomicAdd would not know that the addresses are in global memory.
  const auto add = [](Word address, Word value) {
    asm volatile("red.global.add.u64 [%0], %1;" : : "l"(address), "l"(value));
  };
  add(one, first);
  add(other, second);
}

}  // namespace yoke::detail::gpu
