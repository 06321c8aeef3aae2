#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail::cpu {

/// Hands a team numbered tasks, and lets each task do one short step after the task before it.
/// Tasks are taken in order, so the one that is waited for is always running.
class Relay {
 public:
  /// The number of the next task.
  Index take();

  /// Waits for the task's turn. False if the relay was abandoned.
  bool wait_for_turn(Index task);

  void end_turn(Index task);

  /// Releases everyone who waits, after a task has failed.
  void abandon();

 private:
  // Atomic, through std::atomic_ref: <atomic> is slow to compile. Each has its own cache line.
  alignas(64) Index next_ = 0;
  alignas(64) Index turn_ = 0;
};

}  // namespace yoke::detail::cpu
