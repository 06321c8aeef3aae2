#pragma once

// All of yoke. Any C++20 compiler can include it.

#include "yoke/backends/machine.hpp"
#include "yoke/backends/select_space.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/array.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/slice.hpp"
#include "yoke/matrix.hpp"
#include "yoke/reductions.hpp"
#include "yoke/vector.hpp"
