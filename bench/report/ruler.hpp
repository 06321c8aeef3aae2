#pragma once

#include <vector>

#include "figure.hpp"

namespace yoke::bench {

/// Maps values to pixels along one axis, and picks round ones for its ticks.
class Ruler {
 public:
  /// Covers `least` to `most`, and on a linear scale 0 too.
  Ruler(Scale scale, double least, double most, double from_pixel, double to_pixel);

  double pixel(double value) const;
  const std::vector<double>& ticks() const { return ticks_; }

 private:
  double stretched(double value) const;

  Scale scale_;
  double from_pixel_;
  double to_pixel_;
  double low_ = 0;  // These two are stretched.
  double high_ = 0;
  std::vector<double> ticks_;
};

}  // namespace yoke::bench
