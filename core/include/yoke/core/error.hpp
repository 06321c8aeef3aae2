#pragma once

#include <stdexcept>

namespace yoke {

/// Every failure in yoke. The message names the operation, the values and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An allocation failed. The space still works.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The GPU that was asked for is missing, or cannot run this build.
class NoGpu : public Error {
 public:
  using Error::Error;
};

/// CUDA refused a call, or a kernel faulted.
class GpuFailure : public Error {
 public:
  using Error::Error;
};

}  // namespace yoke
