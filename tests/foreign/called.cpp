#include "yoke/core/config.hpp"

/// It is 0 at 0 and 40 at 1, and takes more registers than a scan allows itself.
YOKE_FUNCTION double polynomial(double x) {
  constexpr int count = 40;
  double powers[count];
  powers[0] = x;
  for (int i = 1; i < count; ++i) powers[i] = powers[i - 1] * x;
  double sum = 0;
  for (int i = count - 1; i >= 0; --i) sum += powers[i] * powers[count - 1];
  return sum;
}
