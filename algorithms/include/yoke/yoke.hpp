#pragma once

// All of yoke. Any C++20 compiler can include it.

#include "yoke/backends/machine.hpp"
#include "yoke/backends/select_space.hpp"
#include "yoke/compare.hpp"
#include "yoke/convolve.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/array.hpp"
#include "yoke/core/atomics.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/recording.hpp"
#include "yoke/core/slice.hpp"
#include "yoke/matrix.hpp"
#include "yoke/occupancy.hpp"
#include "yoke/parallel_blocks.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/parallel_reduce.hpp"
#include "yoke/parallel_scan.hpp"
#include "yoke/reductions.hpp"
#include "yoke/segmented_reduce.hpp"
#include "yoke/sparse.hpp"
#include "yoke/vector.hpp"
