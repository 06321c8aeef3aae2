#include <cfenv>
#include <cstring>

#include "yoke/backends/float_mode.hpp"

namespace yoke::detail {

DefaultFloatMode::DefaultFloatMode() : changed_(true) {
  static_assert(sizeof(std::fenv_t) <= sizeof(saved_environment_));
  std::fenv_t environment;
  std::fegetenv(&environment);
  std::memcpy(saved_environment_, &environment, sizeof(environment));
  std::fesetenv(FE_DFL_ENV);
}

void DefaultFloatMode::restore() const {
  std::fenv_t environment;
  std::memcpy(&environment, saved_environment_, sizeof(environment));
  std::fesetenv(&environment);
}

}  // namespace yoke::detail
