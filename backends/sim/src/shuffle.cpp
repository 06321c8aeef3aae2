#include "yoke/sim/shuffle.hpp"

#include <bit>

#include "yoke/backends/scratch.hpp"
#include "yoke/sim/patterns.hpp"

namespace yoke::detail::sim {

// SplitMix64's finaliser.
std::uint64_t mixed_seed(std::uint64_t seed, std::uint64_t number) {
  std::uint64_t bits = seed + (number + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return larger(bits ^ bits >> 31, std::uint64_t{1});
}

Shuffle::Shuffle(Index count, std::uint64_t seed)
    : count_(static_cast<std::uint64_t>(count)),
      mask_(std::bit_ceil(count_) - 1),
      shift_(std::popcount(mask_) / 2 + 1) {
  do {
    for (std::uint64_t& key : keys_) key = seed = mixed_seed(seed, 0);
  } while (count > 1 && ((*this)[0] == 0 || (*this)[count - 1] == count - 1));
}

void in_shuffled_order(Index first, Index count, std::uint64_t seed,
                       FunctionRef<void(Index)> visit) {
  const Shuffle order(count, seed);
  for (Index turn = 0; turn < count; ++turn) visit(first + order[turn]);
}

void in_shuffled_blocks(Index count, std::size_t scratch_bytes, std::uint64_t seed,
                        FunctionRef<void(Index, std::byte*, std::uint64_t)> visit) {
  // One byte more, so that even no scratch has an address.
  const Scratch<std::byte> scratch(scratch_bytes + 1);
  in_shuffled_order(0, count, seed, [&](Index number) {
    poison(scratch.data(), scratch_bytes);
    visit(number, scratch.data(), mixed_seed(seed, static_cast<std::uint64_t>(number)));
  });
}

}  // namespace yoke::detail::sim
