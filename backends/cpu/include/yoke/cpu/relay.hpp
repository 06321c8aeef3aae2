#pragma once

#include <cstddef>

#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// Hands a team numbered tasks in order, and tells it which of them have published their results.
class Relay {
 public:
  /// `flags` has a byte for each task.
  Relay(std::byte* flags, Index tasks);

  /// The number of a member's next task. Its first is that of its rank.
  Index take(Member member);

  void publish(Index task);

  /// Waits until the task has published. False if the relay was abandoned.
  bool wait_for(Index task) const;

  /// Releases everyone who waits, after a task has failed.
  void abandon();

 private:
  // Atomic, through std::atomic_ref: <atomic> is slow to compile.
  std::byte* flags_;
  mutable bool abandoned_ = false;
  alignas(64) Index handed_out_ = 0;
};

}  // namespace yoke::detail::cpu
