#pragma once

#include <cstdint>

namespace yoke::detail {

/// While it lives, the thread rounds to nearest, keeps subnormals and traps nothing, as a GPU does.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() {
    if (changed_) restore();
  }

 private:
  void restore() const;

  union {  // The caller's mode, in the processor's own form.
    std::uint64_t control;
    unsigned char environment[32];
  } saved_;
  bool changed_;
};

}  // namespace yoke::detail
