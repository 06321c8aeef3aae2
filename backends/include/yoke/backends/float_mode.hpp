#pragma once

#include <cstdint>

namespace yoke::detail {

/// While it lives, the thread rounds to nearest, keeps subnormals and traps nothing, as a GPU does.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

 private:
  std::uint64_t saved_[4] = {};  // The caller's mode, in the processor's own form.
};

}  // namespace yoke::detail
