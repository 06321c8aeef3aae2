#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// A scalar argument: a value, or the address of one that is read when the kernel runs.
template <class T>
struct Scalar {
  T value{};
  const T* address = nullptr;

  YOKE_FUNCTION T get() const { return address != nullptr ? *address : value; }
};

}  // namespace yoke::detail
