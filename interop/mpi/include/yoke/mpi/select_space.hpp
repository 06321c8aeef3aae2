#pragma once

#include <mpi.h>

#include <string_view>

#include "yoke/core/execution_space.hpp"

namespace yoke::mpi {

/// This rank's share of its machine, by YOKE_BACKEND or else `auto`. Ranks may differ in the name.
/// Those that get a GPU without numbering one take the machine's GPUs in turn. Those that get `cpu`
/// without a thread count divide the cores that they have in common, unless OMP_NUM_THREADS is set.
/// If one rank fails, all throw its error.
ExecutionSpace select_space(MPI_Comm comm);

/// The same, with a name that `yoke::select_space` accepts.
ExecutionSpace select_space(MPI_Comm comm, std::string_view name);

}  // namespace yoke::mpi
