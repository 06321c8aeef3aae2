#include "yoke/core/backend.hpp"

#include <atomic>
#include <thread>
#include <utility>

#include "profile.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/faults.hpp"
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
namespace {

thread_local constinit Backend* recorded_queue = nullptr;

class EndOfLife final : public Marker {
 public:
  bool passed() const noexcept override { return reached; }
  double seconds_since(const Marker&) const override { refuse_other_clock(); }

  void wait() const override {
    while (!reached) std::this_thread::yield();
  }

  std::atomic<bool> reached{false};
};

}  // namespace

#ifdef YOKE_DETAIL_OTHER_ABI
const char YOKE_DETAIL_OTHER_ABI = 0;
#endif

int open_recordings = 0;

RecordingScope::RecordingScope(Backend* queue) : outer_(std::exchange(recorded_queue, queue)) {}
RecordingScope::~RecordingScope() { recorded_queue = outer_; }
Backend* RecordingScope::current() { return anyone_records() ? recorded_queue : nullptr; }

void Marker::refuse_other_clock() {
  fail("seconds_between: the events are on different processors, whose clocks cannot be compared");
}

Backend::Backend(BackendKind kind, std::string name, const KernelTable& kernels)
    : kind_(kind),
      needs_labels_(!is_synchronous() || profiling() || tracing()),
      name_(std::move(name)),
      kernels_(&kernels),
      end_of_life_(std::make_shared<EndOfLife>()) {
  static std::atomic<std::uint64_t> queues_made{0};
  id_ = ++queues_made;
}

Backend::~Backend() { static_cast<EndOfLife&>(*end_of_life_).reached = true; }

void Backend::throw_fault() const {
  if (FaultReport* report = fault_report()) throw_reported(*report);
}

void Backend::record(const char* label, Tape& tape, FunctionRef<void()> step) {
  refuse_while_recording(label, "starting another recording");
  const auto end = [this] {
    tape_ = nullptr;
    --std::atomic_ref(open_recordings);
  };
  const RecordingScope scope(this);
  ++std::atomic_ref(open_recordings);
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

void Backend::refuse_beside_recording(const char* operation) const {
  if (tape_ == nullptr && RecordingScope::current() != nullptr) {
    fail(operation, " on ", name_,
         ": another queue is being recorded, and its replays would lack "
         "this work; queue it on the space that yoke::record was given, or outside the recording");
  }
}

void Backend::defer(std::unique_ptr<Task> task) { tape_->tasks.push_back(std::move(task)); }

}  // namespace detail
}  // namespace yoke
