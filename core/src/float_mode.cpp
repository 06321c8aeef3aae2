#include "yoke/core/float_mode.hpp"

#include <cfenv>
#include <cstring>

// g++ 13 does not see that a scope's destructor takes back the address that its constructor stored.
#if __GNUC__ >= 12 && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

namespace yoke::detail {
namespace {

/// The innermost scope that changed this thread's mode.
thread_local constinit const DefaultFloatMode* changer = nullptr;

}  // namespace

DefaultFloatMode::DefaultFloatMode() : whole_(!float_state_suffices()) {
  if (!whole_ && kept_.has_default_mode()) return;
  if (whole_) {
    static_assert(sizeof(std::fenv_t) <= sizeof(environment_));
    std::fenv_t environment;
    std::fegetenv(&environment);
    std::memcpy(environment_, &environment, sizeof(environment));
  }
  outer_ = changer;
  changer = this;
  enter();
}

DefaultFloatMode::~DefaultFloatMode() {
  if (!whole_ && kept_.has_default_mode()) return;
  changer = outer_;
  leave();
}

void DefaultFloatMode::enter() const {
  if (whole_) std::fesetenv(FE_DFL_ENV);
  set_float_state(default_float_state);
}

void DefaultFloatMode::leave() const {
  if (whole_) {
    std::fenv_t environment;
    std::memcpy(&environment, environment_, sizeof(environment));
    std::fesetenv(&environment);
  }
  kept_.restore();
}

void DefaultFloatMode::as_caller(FunctionRef<void()> work) {
  const DefaultFloatMode* outermost = changer;
  if (outermost == nullptr) return work();
  while (outermost->outer_ != nullptr) outermost = outermost->outer_;
  outermost->leave();
  work();
  outermost->enter();
}

template <Real T, class Number>
T convert_in_default_mode(Number value) {
  const DefaultFloatMode mode;
  // The compiler may move arithmetic out of the scope, but not these accesses.
  const volatile Number from = value;
  const volatile T to = static_cast<T>(from);
  return to;
}

#define YOKE_CONVERT(Number, T) template T convert_in_default_mode<T>(Number);
#define YOKE_CONVERT_TO(T, APPLY) \
  APPLY(float, T) APPLY(double, T) APPLY(long double, T) APPLY(Index, T) APPLY(std::uint64_t, T)
YOKE_DETAIL_FOR_EACH_REAL(YOKE_CONVERT_TO, YOKE_CONVERT)

}  // namespace yoke::detail
