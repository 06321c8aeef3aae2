#pragma once

// Many small dense systems at once.

#include <cstdint>

#include "yoke/detail/operand.hpp"

namespace yoke {

namespace detail {

template <Real T>
void solve_systems(const ExecutionSpace& exec, const Operand& matrices, const Operand& sides,
                   const Operand& status);

}  // namespace detail

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace small_systems {

/// Solves each system `matrices(s, :, :)`·x = `sides(s, :)` by LU with partial pivoting. The side
/// becomes x, the matrix becomes its factors, and `status(s)` 0. If a pivot is 0 or NaN, the status
/// is its number, from 1, and the side stays as it was.
///
/// Queued. Throws, with nothing changed, for shapes that do not fit, for arguments that overlap,
/// and for memory that `exec` cannot reach.
template <RealOutput Matrices, RealOutput Sides, Output Status>
void solve_batched(const ExecutionSpace& exec, Matrices&& matrices, Sides&& sides,
                   Status&& status) {
  detail::expect_same_elements<Matrices, Sides>();
  static_assert(
      detail::rank_of<Matrices> == 3 && detail::rank_of<Sides> == 2 && detail::rank_of<Status> == 1,
      "solve_batched takes matrices of rank 3, sides of rank 2 and a status of rank 1");
  using Code = ElementOf<Status>;
  static_assert(std::is_integral_v<Code> && (sizeof(Code) == 4 || sizeof(Code) == 8),
                "the status must hold 32-bit or 64-bit integers");
  detail::solve_systems<ElementOf<Sides>>(exec, detail::operand("matrices", matrices),
                                          detail::operand("sides", sides),
                                          detail::operand("status", status));
}

}  // namespace small_systems

using namespace small_systems;

}  // namespace yoke
