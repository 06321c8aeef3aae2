#pragma once

// How a scan's tile learns the sum of all the tiles before it, within one launch.
//
// Each tile posts its own sum as soon as it has it, and later the running sum through itself. A
// tile looks back for the nearest running sum, and adds the own sums after it from left to right.
// That is Merrill and Garland's decoupled look-back, but the bits do not depend on how far it had
// to look. Like theirs, it relies on blocks starting in the order of their numbers.

#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

enum class Posted : unsigned { nothing, own_sum, running_sum };

/// What a tile has posted, in memory that starts zeroed. Each word holds 4 bytes of the value
/// beside its state, so neither side needs a fence.
template <class Value>
class Post {
 public:
  __device__ void write(Posted state, const Value& value) {
    unsigned parts[count] = {};
    memcpy(parts, &value, sizeof(Value));
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const std::uint64_t word = std::uint64_t{static_cast<unsigned>(state)} << 32 | parts[i];
      asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(words_ + i), "l"(word) : "memory");
    }
  }

  /// A post that is halfway through a write reads as nothing.
  __device__ Posted read(Value& value) const {
    std::uint64_t words[count];
#pragma unroll
    for (int i = 0; i < count; ++i) {
      asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                   : "=l"(words[i])
                   : "l"(words_ + i)
                   : "memory");
    }
    unsigned parts[count];
    bool whole = true;
#pragma unroll
    for (int i = 0; i < count; ++i) {
      parts[i] = static_cast<unsigned>(words[i]);
      whole = whole && words[i] >> 32 == words[0] >> 32;
    }
    memcpy(static_cast<void*>(&value), parts, sizeof(Value));
    return whole ? static_cast<Posted>(words[0] >> 32) : Posted::nothing;
  }

 private:
  static constexpr int count = (sizeof(Value) + 3) / 4;

  std::uint64_t words_[count];
};

/// The sum of everything before `post`, in thread 0. A whole block of `Threads` calls it, and looks
/// at one earlier post per thread. `earlier` posts exist, and the first of them is a running sum.
/// `window` has room for a value per thread.
template <int Threads, class Reducer, class Value>
__device__ Value look_back(const Reducer& reducer, const Post<Value>* post, unsigned earlier,
                           Value* window) {
  constexpr int warps = Threads / warp_size;
  // Each warp's last place that is not an own sum: twice it, plus 1 if it is running.
  __shared__ int latest[warps];
  const auto place = static_cast<int>(threadIdx.x);
  const auto distance = static_cast<unsigned>(Threads - place);

  Value value = reducer.identity();
  Posted state = Posted::nothing;
  int last = -1;
  do {
    if (state != Posted::running_sum && distance <= earlier) state = (post - distance)->read(value);
    window[place] = value;
    const unsigned stops = __ballot_sync(whole_warp, state != Posted::own_sum);
    if (lane_id() == (stops == 0 ? 0 : warp_size - 1 - __clz(static_cast<int>(stops)))) {
      latest[warp_id()] = stops == 0 ? -2 : 2 * place + (state == Posted::running_sum ? 1 : 0);
    }
    __syncthreads();
    last = -2;
#pragma unroll
    for (int warp = 0; warp < warps; ++warp) last = larger(last, latest[warp]);
    if (last % 2 == 0) __syncthreads();
  } while (last % 2 == 0);

  if (place == 0) {
    value = window[last / 2];
#pragma unroll 8
    for (int next = last / 2 + 1; next < Threads; ++next) {
      value = reducer.combine(value, window[next]);
    }
  }
  return value;
}

}  // namespace yoke::detail::cuda
