// It is built with -march=native and -ffp-contract=fast, and is linked first.

#include "shared.hpp"

double ordinary_series(double x) {
  double (*volatile call)(double, double) = series;
  return call(x, 0);
}

double ordinary_functions(double x) { return functions_of(x); }
