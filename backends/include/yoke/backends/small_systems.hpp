#pragma once

// What `solve_batched` computes, for every backend: Gaussian elimination with partial pivoting.

#include <cstdint>

#include "yoke/backends/operands.hpp"
#include "yoke/core/reducers.hpp"

namespace yoke::detail {

/// Systems of up to so many unknowns are solved in registers or on the stack.
inline constexpr int most_small_unknowns = 32;

/// There is at least one system, and it has at least one unknown.
template <class T>
struct SolveJob {
  Matrix<T> a;  ///< The first of the batch.
  Index a_stride;
  Matrix<T> sides;  ///< A row for each system.
  void* status;
  Index status_stride;
  bool wide_status;  ///< Whether it has 64 bits, and not 32.
  T* spare;          ///< Room for a dense copy of the sides, unless the systems are small.

  YOKE_FUNCTION Matrix<T> matrix(Index system) const {
    return {a.data + system * a_stride, a.rows, a.columns, a.row_stride, a.column_stride};
  }

  YOKE_FUNCTION void set_status(Index system, std::int32_t code) const {
    if (wide_status) {
      static_cast<Index*>(status)[system * status_stride] = code;
    } else {
      static_cast<std::int32_t*>(status)[system * status_stride] = code;
    }
  }
};

/// Whether a later candidate for a pivot replaces an earlier one. The first NaN beats all.
template <class T>
YOKE_FUNCTION bool is_better_pivot(T later, T earlier) {
  return !(magnitude(later) <= magnitude(earlier)) && !is_nan(earlier);
}

/// Factors A in place, and turns the dense `side` into the solution. Returns 0, or the number of
/// the first pivot that is 0 or NaN, from 1. The column of such a pivot eliminates nothing.
template <class T>
[[gnu::always_inline]] inline std::int32_t eliminate(const Matrix<T>& a, T* side) {
  const Index n = a.rows;
  const auto exchange = [](T& one, T& other) {
    const T kept = one;
    one = other;
    other = kept;
  };
  std::int32_t status = 0;
  for (Index k = 0; k < n; ++k) {
    Index best = k;
    for (Index i = k + 1; i < n; ++i)
      best = is_better_pivot(*a.at(i, k), *a.at(best, k)) ? i : best;
    for (Index j = 0; j < n; ++j) exchange(*a.at(k, j), *a.at(best, j));
    exchange(side[k], side[best]);
    const T pivot = *a.at(k, k);
    if (!(magnitude(pivot) > 0)) {
      if (status == 0) status = static_cast<std::int32_t>(k + 1);
      continue;
    }
    for (Index i = k + 1; i < n; ++i) {
      const T factor = *a.at(i, k) /= pivot;
      for (Index j = k + 1; j < n; ++j) *a.at(i, j) = yoke::fma(-factor, *a.at(k, j), *a.at(i, j));
      side[i] = yoke::fma(-factor, side[k], side[i]);
    }
  }
  for (Index k = n - 1; k >= 0 && status == 0; --k) {
    side[k] /= *a.at(k, k);
    for (Index i = 0; i < k; ++i) side[i] = yoke::fma(-*a.at(i, k), side[k], side[i]);
  }
  return status;
}

/// The systems [begin, end), one after another.
template <class T>
[[gnu::always_inline]] inline void solve_on_host(const SolveJob<T>& job, Index begin, Index end) {
  const Index n = job.a.rows;
  T near[most_small_unknowns];
  for (Index system = begin; system < end; ++system) {
    T* const side = n <= most_small_unknowns ? near : job.spare + system * n;
    for (Index i = 0; i < n; ++i) side[i] = *job.sides.at(system, i);
    const std::int32_t status = detail::eliminate(job.matrix(system), side);
    job.set_status(system, status);
    for (Index i = 0; i < n && status == 0; ++i) *job.sides.at(system, i) = side[i];
  }
}

}  // namespace yoke::detail
