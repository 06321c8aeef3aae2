#pragma once

// yoke across the ranks of an MPI job. Every function that takes a communicator is collective. The
// program starts and ends MPI itself.

#include "yoke/mpi/decomposition.hpp"
#include "yoke/mpi/exact_sum.hpp"
#include "yoke/mpi/halo.hpp"
#include "yoke/mpi/reductions.hpp"
#include "yoke/mpi/scatter_sum.hpp"
#include "yoke/mpi/select_space.hpp"
#include "yoke/mpi/solvers.hpp"
