#pragma once

// What a kernel file shares with an ordinary one, in which the compiler may fuse a * b + c.

#include "yoke/core/config.hpp"

#define FOUR_TIMES(statement) statement statement statement statement

/// Too long for the compiler to inline unless it is told to.
YOKE_FUNCTION inline double series(double x, double sum) {
  FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(sum = sum * x + 0.1;))))
  return sum;
}

double ordinary_series(double x);
