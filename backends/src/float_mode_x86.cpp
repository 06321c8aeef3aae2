// On x86-64 all float and double arithmetic obeys MXCSR, which is far quicker to read than the
// whole floating-point environment.

#include <xmmintrin.h>

#include "yoke/backends/float_mode.hpp"

namespace yoke::detail {
namespace {

constexpr unsigned control_bits = 0xffc0;
constexpr unsigned default_control = 0x1f80;

}  // namespace

DefaultFloatMode::DefaultFloatMode() {
  saved_[0] = _mm_getcsr();
  if ((saved_[0] & control_bits) != default_control) _mm_setcsr(default_control);
}

DefaultFloatMode::~DefaultFloatMode() {
  if ((saved_[0] & control_bits) != default_control) _mm_setcsr(static_cast<unsigned>(saved_[0]));
}

}  // namespace yoke::detail
