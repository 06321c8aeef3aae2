#include "yoke/core/activity.hpp"

#include "profile.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/libm_calls.hpp"

namespace yoke::detail {
namespace {

constexpr char no_label[] = "yoke";
thread_local const char* current_label = no_label;

}  // namespace

thread_local constinit KernelFacts kernel_facts;

Activity::Activity(Backend& backend, const char* label, std::size_t bytes)
    : backend_(backend), outer_(current_label), bytes_(bytes) {
  if (profiling() && backend.tape() == nullptr) {
    if (!any()) kernel_facts = {};  // A recording's launches leave theirs behind.
    start_ = backend.mark(Timed::yes);
  }
  current_label = label;
  push_trace_range(label);
}

Activity::~Activity() {
  pop_trace_range();
  warn_of_libm_calls(current_label);
  try {
    if (start_) {
      add_to_profile(backend_, current_label, bytes_, std::exchange(kernel_facts, {}), start_,
                     backend_.mark(Timed::yes));
    }
  } catch (const std::exception&) {
    // The queue is broken, and says so at its next call.
  }
  current_label = outer_;
}

const char* Activity::current() { return current_label; }

bool Activity::any() { return current_label != no_label; }

}  // namespace yoke::detail
