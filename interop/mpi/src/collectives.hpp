#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "yoke/core/config.hpp"
#include "yoke/core/function_ref.hpp"
#include "yoke/mpi/communicator.hpp"

namespace yoke::detail::mpi {

/// Throws MPI's own words for a failed call.
void check(int status, const char* operation);

/// Throws unless MPI is running and this rank is in the communicator.
void expect_usable(MPI_Comm comm, const char* operation);

bool has_ended();
int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

/// Runs `work` on each rank. If it throws on any, all throw the error of the lowest such rank, so
/// that none is left waiting for the others.
void all_or_none(MPI_Comm comm, FunctionRef<void()> work);

/// Throws on every rank unless all have the same values, of which all give as many.
void expect_agreement(MPI_Comm comm, const char* operation, const char* what,
                      const std::vector<Index>& values);

}  // namespace yoke::detail::mpi
