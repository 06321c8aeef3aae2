#include "ruler.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::bench {
namespace {

constexpr double most_steps = 6;

/// The least of 1, 2 or 5 times a power of ten that is not below the value.
double round_above(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= value * (1 - 1e-9)) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace

Ruler::Ruler(Scale scale, double least, double most, double from_pixel, double to_pixel)
    : scale_(scale), from_pixel_(from_pixel), to_pixel_(to_pixel) {
  double step = 1;
  if (scale == Scale::linear) {
    const double reach = most > 1e-30 ? most : 1;
    step = round_above(reach / most_steps);
    high_ = std::ceil(reach / step - 1e-9) * step;
  } else {
    low_ = std::floor(stretched(least) + 1e-9);
    high_ = std::max(std::ceil(stretched(most) - 1e-9), low_ + 1);
    step = std::ceil((high_ - low_) / (most_steps + 1));
  }
  for (int count = 0; low_ + count * step <= high_ + step * 1e-9; ++count) {
    const double at = low_ + count * step;
    ticks_.push_back(scale == Scale::linear ? at : std::pow(scale == Scale::log2 ? 2 : 10, at));
  }
}

double Ruler::stretched(double value) const {
  if (scale_ == Scale::linear) return value;
  return scale_ == Scale::log2 ? std::log2(value) : std::log10(value);
}

double Ruler::pixel(double value) const {
  return std::lerp(from_pixel_, to_pixel_, (stretched(value) - low_) / (high_ - low_));
}

}  // namespace yoke::bench
