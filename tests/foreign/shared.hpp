#pragma once

// What a kernel file shares with an ordinary one, in which the compiler may fuse a * b + c.

#include "yoke/math.hpp"

#define FOUR_TIMES(statement) statement statement statement statement

/// Too long for the compiler to inline unless it is told to.
YOKE_FUNCTION inline double series(double x, double sum) {
  FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(sum = sum * x + 0.1;))))
  return sum;
}

/// The caller does no arithmetic of its own.
YOKE_FUNCTION inline double functions_of(double x) {
  namespace math = yoke::math;
  return math::erfc(math::sin(math::pow(math::log1p(math::exp(x)), math::atan2(x, math::cbrt(x)))));
}

double ordinary_series(double x);
double ordinary_functions(double x);
