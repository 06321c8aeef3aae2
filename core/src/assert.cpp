#include "yoke/core/assert.hpp"

#include <utility>

#include "yoke/core/activity.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {

thread_local constinit NotedFailure* loop_failure = nullptr;
thread_local constinit NotedFailure noted_failure = NotedFailure::none;

std::string describe_assertion(const char* kernel, const char* text) {
  return kernel != nullptr ? join("kernel \"", kernel, "\": ", text) : text;
}

AssertionError::AssertionError(const char* text)
    : Error(describe_assertion(Activity::any() ? Activity::current() : nullptr, text)),
      text_(text) {}

void throw_assertion(const char* text) { throw AssertionError(text); }

void throw_noted_failure() {
  if (noted_failure == NotedFailure::none) return;
  const auto note = static_cast<std::uintptr_t>(std::exchange(noted_failure, NotedFailure::none));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a SIMD loop can only keep it as a number.
  throw_assertion(reinterpret_cast<const char*>(note % (std::uintptr_t{1} << noted_address_bits)));
}

}  // namespace yoke::detail
