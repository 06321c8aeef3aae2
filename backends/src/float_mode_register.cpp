#include "yoke/backends/float_control.hpp"
#include "yoke/backends/float_mode.hpp"

namespace yoke::detail {

DefaultFloatMode::DefaultFloatMode()
    : saved_{float_control()}, changed_(!is_default_float_control(saved_.control)) {
  if (changed_) set_float_control(default_float_control);
}

void DefaultFloatMode::restore() const { set_float_control(saved_.control); }

}  // namespace yoke::detail
