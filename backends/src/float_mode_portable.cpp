#include <cfenv>
#include <cstring>

#include "yoke/backends/float_mode.hpp"

namespace yoke::detail {

DefaultFloatMode::DefaultFloatMode() {
  static_assert(sizeof(std::fenv_t) <= sizeof(saved_));
  std::fenv_t environment;
  std::fegetenv(&environment);
  std::memcpy(saved_, &environment, sizeof(environment));
  std::fesetenv(FE_DFL_ENV);
}

DefaultFloatMode::~DefaultFloatMode() {
  std::fenv_t environment;
  std::memcpy(&environment, saved_, sizeof(environment));
  std::fesetenv(&environment);
}

}  // namespace yoke::detail
