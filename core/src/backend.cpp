#include "yoke/core/backend.hpp"

#include <atomic>
#include <utility>

#include "profile.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/message.hpp"

namespace yoke {

const char* to_string(BackendKind kind) {
  switch (kind) {
    case BackendKind::serial: return "serial";
    case BackendKind::cpu: return "cpu";
    case BackendKind::cuda: return "cuda";
    case BackendKind::sim: return "sim";
  }
  return "unknown";
}

namespace detail {

void Marker::refuse_other_clock() {
  fail("seconds_between: the events are on different processors, whose clocks cannot be compared");
}

Backend::Backend(BackendKind kind, std::string name, const KernelTable& kernels,
                 const DirectTable* direct)
    : kind_(kind),
      name_(std::move(name)),
      kernels_(&kernels),
      direct_(profiling() || tracing() ? nullptr : direct) {
  static std::atomic<std::uint64_t> queues_made{0};
  id_ = ++queues_made;
}

void Backend::record(const char* label, Tape& tape, FunctionRef<void()> step) {
  refuse_while_recording(label, "starting another recording");
  const auto end = [this, direct = std::exchange(direct_, nullptr)] {
    tape_ = nullptr;
    direct_ = direct;
  };
  tape_ = &tape;
  try {
    capture(step);
  } catch (...) {
    end();
    throw;
  }
  end();
}

void Backend::refuse_while_recording(const char* operation, const char* what) const {
  if (tape_ != nullptr) {
    fail(operation, ": ", what, " cannot be recorded; do it before or after yoke::record");
  }
}

}  // namespace detail
}  // namespace yoke
