#pragma once

// The messages in which ghost cells travel. Errors start with the name of the `user`.

#include "yoke/mpi/halo.hpp"

namespace yoke::detail::mpi {

/// Where MPI is to find a space's messages.
MemorySpace buffer_space(const ExecutionSpace& exec, const char* user);

/// Throws unless this rank's block holds all that is a neighbour's ghost.
void expect_width_fits(const char* user, std::span<const Axis> axes, Index width);

/// Throws if MPI cannot count them.
int message_bytes(const char* user, Index cells, Index element_bytes);

Index cells_in(const Region& region);
Operand part_of(Operand field, const Region& region);

/// Bytes of a buffer, as a dense array with the shape of `part`.
Operand as_message(Array<std::byte>& buffer, Index offset, Operand part, Layout layout);

}  // namespace yoke::detail::mpi
