#pragma once

#include "yoke/yoke.hpp"

/// A functor that two differently built files both launch.
struct Mark {
  yoke::View<int> side;

  YOKE_FUNCTION void operator()(yoke::Index i) const {
#ifdef __CUDA_ARCH__
    side(i) = 2;
#else
    side(i) = 1;
#endif
  }
};

void launch_from_host_only_file(const yoke::ExecutionSpace& exec, Mark mark);
