#pragma once

// Reductions over all ranks. Each rank's value is combined in rank order, so every rank gets the
// same bits, whatever its backend and whichever MPI it is. They wait.

#include <mpi.h>

#include <cstddef>
#include <cstring>
#include <vector>

#include "yoke/backends/select_space.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/reductions.hpp"

namespace yoke {

namespace detail::mpi {

/// Each rank's bytes, in rank order.
PlainVector<std::byte> gather_all(MPI_Comm comm, const void* mine, std::size_t bytes);

}  // namespace detail::mpi

namespace mpi {

/// ((rank 0's value, combined with rank 1's), with rank 2's), and so on. The reducer is one that
/// `parallel_reduce` takes, but it need not be commutative.
template <class Reducer>
typename Reducer::Value all_reduce(MPI_Comm comm, const Reducer& reducer,
                                   const typename Reducer::Value& mine) {
  using Value = typename Reducer::Value;
  static_assert(std::is_trivially_copyable_v<Value>,
                "a reducer's Value must be trivially copyable");
  const auto all = detail::mpi::gather_all(comm, &mine, sizeof(Value));
  const detail::DefaultFloatMode mode;
  Value total = mine;
  for (std::size_t at = 0; at < all.size(); at += sizeof(Value)) {
    Value next = mine;
    std::memcpy(static_cast<void*>(&next), &all[at], sizeof(Value));
    total = at == 0 ? next : reducer.combine(total, next);
  }
  return total;
}

template <RealInput X>
ElementOf<X> sum(MPI_Comm comm, const ExecutionSpace& exec, const X& x) {
  return mpi::all_reduce(comm, Sum<ElementOf<X>>{}, yoke::sum(exec, x));
}

template <RealInput X, RealInput Y>
ElementOf<X> dot(MPI_Comm comm, const ExecutionSpace& exec, const X& x, const Y& y) {
  return mpi::all_reduce(comm, Sum<ElementOf<X>>{}, yoke::dot(exec, x, y));
}

template <RealInput X>
ElementOf<X> norm1(MPI_Comm comm, const ExecutionSpace& exec, const X& x) {
  return mpi::all_reduce(comm, Sum<ElementOf<X>>{}, yoke::norm1(exec, x));
}

/// The `norm2` of the vector of the ranks' norms, so that it cannot overflow on the way either.
template <RealInput X>
ElementOf<X> norm2(MPI_Comm comm, const ExecutionSpace& exec, const X& x) {
  using T = ElementOf<X>;
  const T mine = yoke::norm2(exec, x);
  const auto all = detail::mpi::gather_all(comm, &mine, sizeof(T));
  std::vector<T> norms(all.size() / sizeof(T));
  std::memcpy(norms.data(), all.data(), all.size());
  return yoke::norm2(yoke::select_space("serial"), yoke::view(norms));
}

template <RealInput X>
ElementOf<X> norm_max(MPI_Comm comm, const ExecutionSpace& exec, const X& x) {
  return mpi::all_reduce(comm, Max<ElementOf<X>>{}, yoke::norm_max(exec, x));
}

template <RealInput X>
ElementOf<X> minimum(MPI_Comm comm, const ExecutionSpace& exec, const X& x) {
  return mpi::all_reduce(comm, Min<ElementOf<X>>{}, yoke::minimum(exec, x));
}

template <RealInput X>
ElementOf<X> maximum(MPI_Comm comm, const ExecutionSpace& exec, const X& x) {
  return mpi::all_reduce(comm, Max<ElementOf<X>>{}, yoke::maximum(exec, x));
}

}  // namespace mpi
}  // namespace yoke
