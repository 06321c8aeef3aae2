#include "yoke/cpu/reduce.hpp"

namespace yoke::detail::cpu {

Index subtree_length(int threads, Index count) {
  // Each result that a thread hands back costs a miss, so a little imbalance is cheaper.
  constexpr Index tolerated_fraction = 32;
  const Index even = ceil_div(count, threads);
  Index length = leaf_size * power_of_two_above(ceil_div(even, leaf_size));
  const auto busiest = [&] { return ceil_div(ceil_div(count, length), threads) * length; };
  while (threads > 1 && length > leaf_size && busiest() > even + even / tolerated_fraction)
    length /= 2;
  return length;
}

}  // namespace yoke::detail::cpu
