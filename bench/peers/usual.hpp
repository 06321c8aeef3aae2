#pragma once

// Makes the source that follows use what a usual code would, in place of what keeps yoke's bits:
// CUDA's or the C library's functions, plain sums, and atomics.

#include <chrono>
#include <cmath>
#include <numbers>

#include "yoke/yoke.hpp"

namespace yoke {

namespace usual_math {

using std::cbrt, std::cos, std::expm1, std::hypot, std::log, std::sin;

inline double rsqrt(double x) { return 1 / std::sqrt(x); }

}  // namespace usual_math

/// Philox with Box and Muller's method, as cuRAND has it.
class UsualRandom : public Random {
 public:
  using Random::Random;

  template <class T>
  YOKE_FUNCTION T normal() {
    has_second_ = !has_second_;
    if (!has_second_) return second_;
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    double sine = 0;
    double cosine = 0;
#ifdef __CUDA_ARCH__
    ::sincospi(2 * uniform(), &sine, &cosine);
#else
    ::sincos(2 * std::numbers::pi * uniform(), &sine, &cosine);
#endif
    second_ = radius * cosine;
    return radius * sine;
  }

 private:
  bool has_second_ = false;
  double second_ = 0;
};

/// A counting sort, in which atomics give each index its place in its cell.
inline void bin_atomically(const ExecutionSpace& exec, const Array<int>& cells, Array<int>& counts,
                           Array<int>& indices) {
  Array<int> places(uninitialized, exec, cells.extents());
  const auto cell_of = cells.view();
  const auto starts = counts.view(), order = indices.view(), place = places.view();
  fill(exec, 0, starts);
  parallel_for(exec, "count", order.size(),
               YOKE_KERNEL((Index i) { place(i) = atomic_add(starts(cell_of(i)), 1); }));
  parallel_scan(exec, "starts", Scan::exclusive, Sum<int>{}, starts, starts, no_total);
  parallel_for(exec, "place", order.size(), YOKE_KERNEL((Index i) {
                 order(starts(cell_of(i)) + place(i)) = static_cast<int>(i);
               }));
}

}  // namespace yoke

// NOLINTBEGIN(readability-identifier-naming)
#define math usual_math
#define Random UsualRandom
#define bin bin_atomically
#define ExactSum Sum
#define exact_sum sum
// NOLINTEND(readability-identifier-naming)
