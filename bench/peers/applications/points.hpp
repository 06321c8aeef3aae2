#pragma once

// How a twin's points are declared.

#include "yoke/core/config.hpp"
#include "yoke/core/message.hpp"

/// A point is the body of its loop.
#define YOKE_POINT [[gnu::always_inline]] YOKE_FUNCTION static inline

namespace yoke::bench {

template <class T>
struct AsParameter {
  using Type = const T;
};

template <class T>
struct AsParameter<T*> {
  using Type = T* __restrict__;
};

/// A CUDA kernel's parameter for an argument of a point.
template <class T>
using Parameter = typename AsParameter<T>::Type;

}  // namespace yoke::bench
