#pragma once

// Exact sums over all ranks. The ranks' totals are joined before the one rounding, so the result
// does not depend on their number, nor on how they share the terms. They wait.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <span>

#include "yoke/exact_sum.hpp"
#include "yoke/parallel_reduce.hpp"

namespace yoke {

namespace detail::mpi {

/// Replaces each word with its sum over the ranks.
void add_words(MPI_Comm comm, const char* operation, std::span<std::int64_t> words);

template <Real T, class Sum>
T round_over_ranks(MPI_Comm comm, const char* operation, Sum sum) {
  constexpr int limbs = Sum::limb_count;
  sum.carry();  // Each limb now has room for those of 2^31 ranks.
  std::array<std::int64_t, limbs + 2> words{};
  std::copy_n(sum.limbs, limbs, words.data());
  words[limbs] = sum.infinities & plus_infinity;
  words[limbs + 1] = sum.infinities & minus_infinity;
  detail::mpi::add_words(comm, operation, words);
  std::copy_n(words.data(), limbs, sum.limbs);
  if (words[limbs] != 0) sum.note(plus_infinity);
  if (words[limbs + 1] != 0) sum.note(minus_infinity);
  return sum.template round<T>();
}

}  // namespace detail::mpi

namespace mpi {

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke::mpi`.
namespace exact_reductions {

template <RealInput X>
ElementOf<X> exact_sum(MPI_Comm comm, const ExecutionSpace& exec, const X& x) {
  using T = ElementOf<X>;
  return detail::mpi::round_over_ranks<T>(comm, "exact_sum",
                                          detail::exact_total<detail::SumOfTerms<T>>(exec, x));
}

template <RealInput X, RealInput Y>
ElementOf<X> exact_dot(MPI_Comm comm, const ExecutionSpace& exec, const X& x, const Y& y) {
  using T = ElementOf<X>;
  return detail::mpi::round_over_ranks<T>(
      comm, "exact_dot", detail::exact_total<detail::SumOfProducts<T>>(exec, x, std::addressof(y)));
}

inline namespace YOKE_DETAIL_LAUNCHES {

/// `yoke::parallel_reduce` with `ExactSum`, over the ranges of all ranks.
template <RangeOrCount R, Real T, class Kernel>
T parallel_reduce(MPI_Comm comm, const ExecutionSpace& exec, Label label, const R& range,
                  ExactSum<T>, const Kernel& kernel) {
  const detail::ExactReducer<T, detail::SumOfTerms<T>> unrounded;
  return detail::mpi::round_over_ranks<T>(
      comm, label.c_str(), yoke::parallel_reduce(exec, label, range, unrounded, kernel));
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace exact_reductions

using namespace exact_reductions;

}  // namespace mpi
}  // namespace yoke
