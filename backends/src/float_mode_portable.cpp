#include <cfenv>
#include <cstring>

#include "yoke/backends/float_mode.hpp"

namespace yoke::detail {

DefaultFloatMode::DefaultFloatMode() : changed_(true) {
  static_assert(sizeof(std::fenv_t) <= sizeof(saved_.environment));
  std::fenv_t environment;
  std::fegetenv(&environment);
  std::memcpy(saved_.environment, &environment, sizeof(environment));
  std::fesetenv(FE_DFL_ENV);
}

void DefaultFloatMode::restore() const {
  std::fenv_t environment;
  std::memcpy(&environment, saved_.environment, sizeof(environment));
  std::fesetenv(&environment);
}

}  // namespace yoke::detail
