#pragma once

#include <stdexcept>

namespace yoke {

/// Every failure in yoke. The message names the operation, the values and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace yoke
