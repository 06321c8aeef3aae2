#pragma once

#include <memory>

#include "yoke/core/activity.hpp"
#include "yoke/core/execution_space.hpp"
#include "yoke/core/function_ref.hpp"

namespace yoke {

/// Work that was recorded once and can be queued many times. On a GPU it is a CUDA graph.
/// Copies share it. The arrays that it uses must outlive its replays.
class Recording {
 public:
  Recording(const Recording&) = default;
  Recording& operator=(const Recording&) = default;
  ~Recording() = default;

  /// Queues the work on the space that recorded it. Kernels see the values that they captured then,
  /// and what memory holds now.
  void replay() const;

 private:
  struct State;

  explicit Recording(std::shared_ptr<const State> state);
  friend Recording record(const ExecutionSpace&, Label, detail::FunctionRef<void()>);

  std::shared_ptr<const State> state_;
};

/// Calls `step`, and keeps the work that it queues on `exec` instead of running it. Anything in it
/// that would wait for that queue throws, and so does work on another queue.
Recording record(const ExecutionSpace& exec, Label label, detail::FunctionRef<void()> step);

}  // namespace yoke
