#pragma once

#include <string>

#include "yoke/core/activity.hpp"

namespace yoke {

/// Names a part of a program for the length of a scope. The profile groups under it the labels that
/// this thread launches meanwhile, and NVIDIA's profilers show it as a range. Regions nest. One
/// waits for nothing, and must end on the thread that made it.
class Region {
 public:
  explicit Region(Label name);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

  /// For yoke's own use. The names are kept only while profiling.
  static const Region* innermost();
  const Region* outer() const { return outer_; }
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  mutable const Region* outer_;
};

}  // namespace yoke
