#pragma once

// The phases of `Lanes`, as each of their threads runs them. Of the 32 lanes that the orders of
// yoke/lanes.hpp count, thread t holds t, t + Width and so on.

#include <type_traits>

#include "yoke/cuda/blocks.cuh"

namespace yoke::detail::cuda {

#ifdef __CUDA_ARCH__

template <int Width>
class LanePhases {
 public:
  YOKE_FUNCTION explicit LanePhases(std::uint64_t&) {}

  YOKE_DETAIL_CALLS_PHASE
  template <class Count, class Phase>
  YOKE_FUNCTION void for_each(Count count, const Phase& phase) const {
    for (Counter<Count> k = lane(); k < static_cast<Counter<Count>>(count); k += Width) {
      phase(static_cast<Count>(k));
    }
    __syncwarp(mask());
  }

  YOKE_DETAIL_CALLS_PHASE
  template <class Phase>
  YOKE_FUNCTION void once(const Phase& phase) const {
    __syncwarp(mask());  // The other lanes may still be reading what it will write.
    if (lane() == 0) phase();
    __syncwarp(mask());
  }

  YOKE_DETAIL_CALLS_PHASE
  template <class Count, class Reducer, class Term>
  YOKE_FUNCTION typename Reducer::Value reduce(Count count, const Reducer& reducer,
                                               const Term& term) const {
    typename Reducer::Value mine[held];
#pragma unroll
    for (int j = 0; j < held; ++j) mine[j] = reducer.identity();
    const auto end = static_cast<Counter<Count>>(count);
    for (Counter<Count> k = lane(); k < end; k += task_lanes) {
#pragma unroll
      for (int j = 0; j < held; ++j) {
        if (j > 0 && k + j * Width >= end) continue;
        const auto at = static_cast<Count>(k + j * Width);
        detail::take_term(reducer, mine[j], static_cast<ReducerTerm<Reducer>>(term(at)));
      }
    }
#pragma unroll
    for (int half = held / 2; half > 0; half /= 2) {
#pragma unroll
      for (int j = 0; j < half; ++j) mine[j] = reducer.combine(mine[j], mine[j + half]);
    }
#pragma unroll
    for (int half = Width / 2; half > 0; half /= 2) {
      mine[0] = reducer.combine(mine[0], from(mine[0], lane() + half));
    }
    __syncwarp(mask());
    return from(mine[0], 0);
  }

  YOKE_DETAIL_CALLS_PHASE
  template <class Count, class Reducer, class Term, class Write>
  YOKE_FUNCTION typename Reducer::Value scan(Count count, Scan kind, const Reducer& reducer,
                                             const Term& term, const Write& write) const {
    using Value = typename Reducer::Value;
    const auto end = static_cast<Counter<Count>>(count);
    Value total = reducer.identity();
    for (Counter<Count> first = 0; first < end; first += task_lanes) {
      const auto terms = static_cast<int>(smaller(end - first, Counter<Count>{task_lanes}));
      const auto at = [&](int j) { return static_cast<Count>(first + j * Width + lane()); };
      Value mine[held];
#pragma unroll
      for (int j = 0; j < held; ++j) {
        mine[j] = reducer.identity();
        if (j * Width + lane() >= terms) continue;
        detail::take_term(reducer, mine[j], static_cast<ReducerTerm<Reducer>>(term(at(j))));
      }
      scan_row(reducer, mine);
      const Value before = total;
#pragma unroll
      for (int j = 0; j < held; ++j) {
        if (j * Width >= terms) continue;
        const Value through = reducer.combine(before, mine[j]);
        Value prefix = through;
        if (kind == Scan::exclusive) {
          const Value left = from(through, lane() - 1);
          prefix = lane() == 0 ? total : left;
        }
        total = from(through, smaller(terms - j * Width, Width) - 1);
        if (j * Width + lane() < terms) write(at(j), detail::finish_value(reducer, prefix));
      }
    }
    __syncwarp(mask());
    return total;
  }

 private:
  static constexpr int held = task_lanes / Width;

  /// It holds a count and the step beyond it.
  template <class Count>
  using Counter = std::conditional_t<(sizeof(Count) < 4) || std::is_same_v<Count, int>, unsigned,
                                     std::uint64_t>;

  YOKE_FUNCTION static int lane() { return static_cast<int>(threadIdx.x % Width); }

  YOKE_FUNCTION static unsigned mask() {
    return whole_warp >> (warp_size - Width) << (threadIdx.x % warp_size / Width * Width);
  }

  /// The value that one of these lanes holds.
  template <class Value>
  YOKE_FUNCTION static Value from(const Value& value, int source) {
    return cuda::shuffle<Width>(value, source, mask());
  }

  /// Sklansky's steps.
  template <class Reducer, class Value>
  YOKE_FUNCTION static void scan_row(const Reducer& reducer, Value (&mine)[held]) {
#pragma unroll
    for (int gap = 1; gap < Width; gap *= 2) {
#pragma unroll
      for (int j = 0; j < held; ++j) {
        const Value lower = from(mine[j], (lane() & -gap) - 1);
        if ((lane() & gap) != 0) mine[j] = reducer.combine(lower, mine[j]);
      }
    }
#pragma unroll
    for (int gap = 1; gap < held; gap *= 2) {
#pragma unroll
      for (int j = gap; j < held; ++j) {
        if ((j & gap) == 0) continue;
        mine[j] = reducer.combine(from(mine[(j & -gap) - 1], Width - 1), mine[j]);
      }
    }
  }
};

#endif

}  // namespace yoke::detail::cuda
