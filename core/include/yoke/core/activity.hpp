#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "yoke/core/backend.hpp"
#include "yoke/core/float_mode.hpp"

namespace yoke {

/// A kernel's name in errors, NVTX ranges and the profile. It refers to text that need only last
/// through the call.
class Label {
 public:
  Label(const char* text) : text_(text != nullptr ? text : "") {}
  Label(const std::string& text) : text_(text.c_str()) {}

  const char* c_str() const { return text_; }

 private:
  const char* text_;
};

namespace detail {

/// Whether YOKE_PROFILE asks for a table at exit.
bool profiling();

/// What a launch learns of its kernel, for the profile.
struct KernelFacts {
  int registers = 0;            ///< Of a GPU's thread.
  std::size_t local_bytes = 0;  ///< Its spills, and its arrays that did not fit registers.
  Index points = 0;             ///< That the loops of a REPORT file ran on the CPU.
  Index simd_points = 0;

  void add(const KernelFacts& more) {
    registers = larger(registers, more.registers);
    local_bytes = larger(local_bytes, more.local_bytes);
    points += more.points;
    simd_points += more.simd_points;
  }
};

/// Those of this thread's innermost activity, or of its share in a team.
extern thread_local constinit KernelFacts kernel_facts;

/// The scope in which one labelled piece of work is run or queued, in the default floating-point
/// mode.
class Activity {
 public:
  /// `bytes` is what a copy moves.
  Activity(Backend& backend, const char* label, std::size_t bytes);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

  /// The label of this thread's innermost activity.
  static const char* current();

  /// Whether this thread is inside one.
  static bool any();

 private:
  DefaultFloatMode mode_;
  Backend& backend_;
  const char* outer_;
  std::size_t bytes_;
  std::shared_ptr<Marker> start_;  // Set while profiling.
};

/// Shows each activity to a tracing tool. The backends define these.
bool tracing();
void push_trace_range(const char* label);
void pop_trace_range();

template <class Work>
class DeferredWork final : public Task {
 public:
  DeferredWork(const char* label, std::size_t bytes, Work work)
      : label_(label), bytes_(bytes), work_(std::move(work)) {}

  void run(Backend& backend) const override {
    const Activity activity(backend, label_.c_str(), bytes_);
    work_(backend);
  }

 private:
  std::string label_;
  std::size_t bytes_;
  Work work_;
};

/// Every piece of work enters a queue here. Calls `run(backend, arguments...)`, or, if the queue
/// wants its work later, hands it copies of the arguments.
template <class Run, class... Arguments>
void submit(Backend& backend, const char* label, std::size_t bytes, Run run,
            const Arguments&... arguments) {
  if (backend.defers()) {
    const auto work = [run, arguments...](Backend& queue) { run(queue, arguments...); };
    backend.defer(std::unique_ptr<Task>(new DeferredWork(label, bytes, work)));
  } else {
    if (anyone_records()) backend.refuse_beside_recording(label);
    const Activity activity(backend, label, bytes);
    run(backend, arguments...);
  }
}

}  // namespace detail
}  // namespace yoke
