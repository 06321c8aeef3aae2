#pragma once

// The solvers of yoke/solvers.hpp, across ranks. b and x are this rank's parts, and may be empty.
// A is a callable `(from, to)` that sets this rank's part of the product, and does its own
// exchanges.
//
// The dot products are exact. So if the product and the preconditioner do not depend on how ranks
// share the vectors, nor do the iterations and the answer. Every rank must have the same options,
// and its `progress` must return the same.

#include "yoke/mpi/exact_sum.hpp"
#include "yoke/mpi/reductions.hpp"
#include "yoke/solvers.hpp"

namespace yoke {

namespace detail::mpi {

template <class A, class B, class X, class M>
solvers::Report solve_across(MPI_Comm comm, const ExecutionSpace& exec, Method method, A& a,
                             const B& b, X& x, const solvers::Options& options, M& preconditioner) {
  using T = ElementOf<X>;
  static_assert(MapOf<A, T>, "across ranks, A must be a callable (View<const T>, View<T>)");
  const auto dot = [&](View<const T> u, View<const T> v) {
    return yoke::mpi::exact_dot(comm, exec, u, v);
  };
  const auto norm_max = [&](View<const T> u) { return yoke::mpi::norm_max(comm, exec, u); };
  const AcrossRanks<T> ranks{dot, norm_max};
  return detail::solve(exec, method, a, b, x, options, preconditioner, &ranks);
}

}  // namespace detail::mpi

namespace mpi {

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke::mpi`.
namespace krylov_solvers {

template <class A, RealInput B, RealOutput X, class M = solvers::NoPreconditioner>
solvers::Report cg(MPI_Comm comm, const ExecutionSpace& exec, A&& a, const B& b, X&& x,
                   const solvers::Options& options = {}, M&& preconditioner = {}) {
  return detail::mpi::solve_across(comm, exec, detail::Method::cg, a, b, x, options,
                                   preconditioner);
}

template <class A, RealInput B, RealOutput X, class M = solvers::NoPreconditioner>
solvers::Report bicgstab(MPI_Comm comm, const ExecutionSpace& exec, A&& a, const B& b, X&& x,
                         const solvers::Options& options = {}, M&& preconditioner = {}) {
  return detail::mpi::solve_across(comm, exec, detail::Method::bicgstab, a, b, x, options,
                                   preconditioner);
}

template <class A, RealInput B, RealOutput X, class M = solvers::NoPreconditioner>
solvers::Report gmres(MPI_Comm comm, const ExecutionSpace& exec, A&& a, const B& b, X&& x,
                      const solvers::Options& options = {}, M&& preconditioner = {}) {
  return detail::mpi::solve_across(comm, exec, detail::Method::gmres, a, b, x, options,
                                   preconditioner);
}

}  // namespace krylov_solvers

using namespace krylov_solvers;

}  // namespace mpi
}  // namespace yoke
