// Each reduction has a `leaf` function for up to 1,024 contiguous terms. Strided terms are gathered
// first, and those that lie across the tree's order are taken in the order of memory. Sums follow
// the tree; extremes are the same in any order, so they take the quickest.

#include "yoke/cpu/reduce.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "../crossover.hpp"
#include "../residency.hpp"
#include "crossed_leaves.hpp"
#include "crossed_totals.hpp"
#include "gather.hpp"
#include "kernels.hpp"
// Last:
#include "leaf_sums.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T>
struct Terms : Leaf<T> {
  Index first;  ///< The index of x[0] in the whole reduction.
};

template <class T>
HWY_NOINLINE T leaf(SumOf<T>, const Terms<T>& terms) {
  using V = Vector<T>;
  return sum_leaf(terms, [](V lanes, V x, V) YOKE_INLINED { return hn::Add(lanes, x); });
}

template <class T>
HWY_INLINE T leaf(DotOf<T>, const Terms<T>& terms) {
  return sum_leaf(terms, TakeProducts{});
}

template <class T>
HWY_NOINLINE T leaf(Norm1Of<T>, const Terms<T>& terms) {
  using V = Vector<T>;
  return sum_leaf(terms, [](V lanes, V x, V) YOKE_INLINED { return hn::Add(lanes, hn::Abs(x)); });
}

template <class T>
HWY_NOINLINE typename Norm2Of<T>::Value leaf(Norm2Of<T>, const Terms<T>& terms) {
  using V = Vector<T>;
  using R = Norm2Of<T>;
  const auto is_large = [](V x) { return hn::Gt(hn::Abs(x), splat(R::huge)); };
  const auto is_small = [](V x) { return hn::Lt(hn::Abs(x), splat(R::tiny)); };
  const auto squares = [&](const auto& pick) {
    return sum_leaf_compactly<T>(terms, [&](V lanes, V x, V) {
      const V picked = pick(x);
      return fused(picked, picked, lanes);
    });
  };

  // Most leaves hold only medium values and zeros, and need one pass. Small values are left out of
  // it, since squares that underflow are slow. A large one shows in the sum.
  V small_bits = splat(T{0});
  const T plain = sum_leaf(terms, [&](V lanes, V x, V) YOKE_INLINED {
    const V small = hn::IfThenElseZero(is_small(x), x);
    small_bits = hn::Or(small_bits, small);
    const V medium = hn::Xor(x, small);
    return fused(medium, medium, lanes);
  });
  typename R::Value sums{0, plain, 0};
  if (!hn::AllTrue(Tag<T>{}, hn::Eq(small_bits, splat(T{0})))) {
    sums.small =
        squares([&](V x) { return hn::Mul(hn::IfThenElseZero(is_small(x), x), splat(R::grow)); });
  }
  if (!(plain < R::huge * R::huge)) {
    sums.medium =
        squares([&](V x) { return hn::IfThenZeroElse(hn::Or(is_small(x), is_large(x)), x); });
    sums.large =
        squares([&](V x) { return hn::Mul(hn::IfThenElseZero(is_large(x), x), splat(R::shrink)); });
  }
  return sums;
}

/// The same in half the instructions, for a leaf that holds only medium values, and no zeros.
template <class T>
HWY_NOINLINE std::optional<T> medium_squares(const Terms<T>& terms) {
  if constexpr (width<T> > 1) {
    using V = Vector<T>;
    using R = Norm2Of<T>;
    // The high 32 bits of a number tell whether it lies below a power of two.
    const hn::Repartition<std::uint32_t, Tag<T>> words;
    auto least = hn::BitCast(words, splat(R::huge));
    const auto take = [&](V lanes, V x, V) YOKE_INLINED {
      least = hn::Min(least, hn::BitCast(words, hn::Abs(x)));
      return fused(x, x, lanes);
    };
    T sum;
    if constexpr (lanes_fit_registers<T>) {
      // With three times a plain sum's instructions, a core runs less far ahead of memory.
      sum = sum_in_registers<T, Cache::l1>(terms, take, terms.nearby ? 0 : 2 * stream_lead_bytes);
    } else {
      sum = sum_leaf(terms, take);
    }
    const auto small = hn::Lt(hn::BitCast(Tag<T>{}, least), splat(R::tiny));
    if (hn::AllFalse(Tag<T>{}, small) && sum < R::huge * R::huge) return sum;
  }
  return std::nullopt;
}

template <class T>
struct Bounds {
  T least;
  T greatest;
};

/// The extremes of the terms, or NaN for both. Values are compared as integers that order −0 below
/// +0 and put NaNs beyond the infinities.
template <class T>
HWY_NOINLINE Bounds<T> bounds(const Terms<T>& terms) {
  using Key = hwy::MakeSigned<T>;
  const hn::RebindToSigned<Tag<T>> keys;
  constexpr int sign_shift = sizeof(T) * 8 - 1;
  constexpr Key all_but_sign = hwy::LimitsMax<Key>();
  const auto flip = [](Key bits) -> Key { return bits ^ ((bits >> sign_shift) & all_but_sign); };

  Key least = hwy::LimitsMax<Key>();
  Key greatest = hwy::LimitsMin<Key>();
  auto low = hn::Set(keys, least);
  auto high = hn::Set(keys, greatest);
  Index i = 0;
  for (; i + width<T> <= terms.count; i += width<T>) {
    const auto bits = hn::BitCast(keys, load(terms.x + i));
    const auto key =
        hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), hn::Set(keys, all_but_sign)));
    low = hn::Min(low, key);
    high = hn::Max(high, key);
  }
  least = hn::GetLane(hn::MinOfLanes(keys, low));
  greatest = hn::GetLane(hn::MaxOfLanes(keys, high));
  for (; i < terms.count; ++i) {
    least = smaller(least, flip(std::bit_cast<Key>(terms.x[i])));
    greatest = larger(greatest, flip(std::bit_cast<Key>(terms.x[i])));
  }
  const Bounds<T> found{std::bit_cast<T>(flip(least)), std::bit_cast<T>(flip(greatest))};
  if (is_nan(found.least)) return {found.least, found.least};
  if (is_nan(found.greatest)) return {found.greatest, found.greatest};
  return found;
}

template <class T>
T leaf(MinimumOf<T>, const Terms<T>& terms) {
  return bounds(terms).least;
}

template <class T>
T leaf(MaximumOf<T>, const Terms<T>& terms) {
  return bounds(terms).greatest;
}

template <class T>
T leaf(NormMaxOf<T>, const Terms<T>& terms) {
  const Bounds<T> found = bounds(terms);
  return larger(magnitude(found.least), magnitude(found.greatest));
}

/// Gives the leaf's first index. `locate` searches only the leaf that wins.
template <class T>
Located<T> leaf(ArgmaxAbsOf<T>, const Terms<T>& terms) {
  return {leaf(NormMaxOf<T>{}, terms), terms.first};
}

/// Where a reduction's terms are.
template <class T>
struct Source {
  const T* x;
  const T* y;
  const LoopNest<2>* nest;  ///< Null if they are dense.
  bool nearby;              ///< As in a Leaf.
  bool interleaves = false;
};

/// Room for a leaf of x and one of y, if they must be gathered.
template <class T>
struct Buffers : Scratch<T> {
  explicit Buffers(const Source<T>& source)
      : Scratch<T>(source.nest != nullptr ? 2 * leaf_size : 0) {}
};

/// The leaf that starts at `first`, gathered into `buffers` if its terms are not dense.
template <class R, class T>
HWY_INLINE Terms<T> fetch(const Source<T>& source, Index first, Index end,
                          const Buffers<T>& buffers) {
  const auto [x, y, nest, nearby, interleaves] = source;
  const Index count = smaller(Index{leaf_size}, end - first);
  if (nest == nullptr) return {{x + first, y + first, count, nearby}, first};
  const T* const xs = dense_run_of(x, *nest, 0, first, count, buffers.data());
  const T* const ys =
      R::reads_y ? dense_run_of(y, *nest, 1, first, count, buffers.data() + leaf_size) : xs;
  return {{xs, ys, count, nearby}, first};
}

template <class T>
Located<T> locate(const Terms<T>& terms, T largest) {
  Index i = 0;
  while (magnitude(terms.x[i]) != largest && !is_nan(terms.x[i])) ++i;
  return {largest, terms.first + i};
}

template <class R, class T>
HWY_NOINLINE typename R::Value any_subtree(const Source<T>& source, Index begin, Index end) {
  const Buffers<T> buffers(source);
  PairwiseCombiner<R> leaves({});
  Index first = begin;
  if constexpr (std::is_same_v<R, Norm2Of<T>>) {
    for (; first + leaf_size <= end; first += leaf_size) {
      const std::optional<T> squares = medium_squares(fetch<R>(source, first, end, buffers));
      if (!squares) break;
      leaves.push({0, *squares, 0});
    }
  }
  for (; first < end; first += leaf_size) {
    leaves.push(leaf(R{}, fetch<R>(source, first, end, buffers)));
  }
  return leaves.total();
}

/// `dense_dot` from memory. A block is a subtree, whose parts are read in turn.
template <class T>
HWY_NOINLINE T interleaved_dot(const T* x, const T* y, Index count) {
  constexpr Index most_leaves = 32;
  const Index fitting = std::clamp(count / leaf_size / interleaved_streams, Index{1}, most_leaves);
  const auto part_leaves = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(fitting)));
  const Index part = part_leaves * leaf_size;
  const Index block = interleaved_streams * part;
  PairwiseCombiner<Sum<T>> blocks({});
  for (; count >= block; count -= block, x += block, y += block) {
    T leaves[interleaved_streams * most_leaves];
    for (Index number = 0; number < part_leaves; ++number) {
      T sums[interleaved_streams];
      const Index first = number * leaf_size;
      dot_interleaved_leaves<false, T>({x + first, y + first, leaf_size}, part, sums);
      for (int i = 0; i < interleaved_streams; ++i) leaves[i * part_leaves + number] = sums[i];
    }
    blocks.push(combine_pairwise(Sum<T>{}, leaves, interleaved_streams * part_leaves));
  }
  if (count > 0) blocks.push(dense_dot(x, y, count, false));
  return blocks.total();
}

template <class R, class T>
HWY_INLINE typename R::Value subtree(const Source<T>& source, Index begin, Index end) {
  if constexpr (std::is_same_v<R, DotOf<T>>) {
    if (source.nest == nullptr && source.interleaves && width<T> > 1)
      return interleaved_dot(source.x + begin, source.y + begin, end - begin);
    if (source.nest == nullptr)
      return dense_dot(source.x + begin, source.y + begin, end - begin, source.nearby);
  }
  return any_subtree<R>(source, begin, end);
}

/// The value of the leaf at `first`, if the number that `total_crossed_leaves` gave tells it.
template <class R, class T>
std::optional<typename R::Value> value_of_total(T total, Index first) {
  if (is_nan(total)) return std::nullopt;
  if constexpr (std::is_same_v<R, Norm2Of<T>>) {
    if (total >= R::huge * R::huge) return std::nullopt;
    return {{0, total, 0}};
  } else if constexpr (std::is_same_v<R, ArgmaxAbsOf<T>>) {
    return {{total, first}};
  } else {
    return total;
  }
}

/// Leaves come in the order of memory, so all their values are kept until the end.
template <class R, class T>
typename R::Value crossed_total(const ReductionJob<T>& job, const Source<T>& source,
                                Crossing crossing, int threads) {
  const Index leaves = ceil_div(job.nest.size, leaf_size);
  if (has_rows_for_lanes(job, crossing)) {
    const Scratch<T> totals(leaves);
    total_crossed_leaves(job, crossing, threads, totals.data());
    return reduce_in_subtrees(R{}, threads, job.nest.size, [&](Index begin, Index end) {
      PairwiseCombiner<R> combiner({});
      for (Index first = begin; first < end; first += leaf_size) {
        const auto value = value_of_total<R>(totals.data()[first / leaf_size], first);
        combiner.push(value ? *value : subtree<R>(source, first, smaller(first + leaf_size, end)));
      }
      return combiner.total();
    });
  }
  const Scratch<typename R::Value> memory(leaves);
  typename R::Value* const values = memory.data();
  for_each_crossed_leaf<T>(job, crossing, threads,
                           [values](const T* x, const T* y, Index first, Index count) {
                             const Terms<T> terms{{x, y, count}, first};
                             if constexpr (std::is_same_v<R, Norm2Of<T>>) {
                               if (const std::optional<T> squares =
                                       count == leaf_size ? medium_squares(terms) : std::nullopt) {
                                 values[first / leaf_size] = {0, *squares, 0};
                                 return;
                               }
                             }
                             values[first / leaf_size] = leaf(R{}, terms);
                           });
  return reduce_in_subtrees(R{}, threads, job.nest.size, [values](Index begin, Index end) {
    return combine_pairwise(R{}, values + begin / leaf_size, ceil_div(end - begin, leaf_size));
  });
}

template <class R, class T>
HWY_INLINE void finish(typename R::Value total, const Source<T>& source, Index count,
                       void* result) {
  if constexpr (std::is_same_v<R, ArgmaxAbsOf<T>>) {
    const Buffers<T> buffers(source);
    if (total.index != nowhere) {
      total = locate(fetch<R>(source, total.index, count, buffers), total.value);
    }
  }
  *static_cast<ResultOf<R>*>(result) = R::finish(total);
}

template <class R, class T>
HWY_NOINLINE void run_on_team(Backend& backend, const ReductionJob<T>& job) {
  const DefaultFloatMode mode;
  const Index count = job.nest.size;
  const Index bytes = count * Index{sizeof(T)} * (R::reads_y ? 2 : 1);
  const PassThreads chosen(backend, PassKind::reduction,
                           variant_of<T>(static_cast<int>(job.reduction), job.nest.contiguous()),
                           bytes);
  const int threads = chosen.count();
  const Residency residency = residency_of(bytes, threads);
  const Source<T> source{job.x, job.y, job.nest.contiguous() ? nullptr : &job.nest,
                         !residency.beyond_own_cache, residency.interleaves()};
  if constexpr (has_fixed_order<R>) {
    if (const Crossing crossing = crossing_of(job)) {
      return finish<R>(crossed_total<R>(job, source, crossing, threads), source, count, job.result);
    }
  }
  const auto sum = [source](Index begin, Index end) { return subtree<R>(source, begin, end); };
  finish<R>(threads == 1 ? sum(0, count) : reduce_in_subtrees(R{}, threads, count, sum), source,
            count, job.result);
}

/// Runs a short, dense job here and now, and leaves any other to the team.
template <class R, class T>
HWY_NOINLINE void run(Backend& backend, const ReductionJob<T>& job) {
  KeptFloatState state;
  const Index count = job.nest.size;
  if (!state.has_default_mode() || !job.plain || !is_short(2 * count * Index{sizeof(T)}))
      [[unlikely]] {
    return run_on_team<R>(backend, job);
  }
  const T* const x = get_alone(job.x);
  const T* const y = get_alone(job.y);
  if (seldom(count > leaf_size || count == 0)) {
    const Source<T> source{x, y, nullptr, true};
    return finish<R>(subtree<R>(source, 0, count), source, count, job.result);
  }
  finish<R, T>(leaf(R{}, Terms<T>{{x, y, count}, 0}), {x, y, nullptr, true}, count, job.result);
}

}  // namespace

template <class T>
[[gnu::flatten]] void execute(Backend& backend, const ReductionJob<T>& job) {
  with_reduction<T>(job.reduction, [&]<class R>(R) { run<R>(backend, job); });
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ReductionJob)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();
