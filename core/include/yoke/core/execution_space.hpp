#pragma once

#include <memory>
#include <string>

#include "yoke/core/backend.hpp"
#include "yoke/core/event.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke {

/// A backend and one in-order queue. Copies are cheap and share the queue, and several threads may
/// use one space at once. `select_space` makes one.
class ExecutionSpace {
 public:
  explicit ExecutionSpace(std::shared_ptr<detail::Backend> backend, std::string note = {});

  // With no move operations, a space is never left empty.
  ExecutionSpace(const ExecutionSpace&) = default;
  ExecutionSpace& operator=(const ExecutionSpace&) = default;
  ~ExecutionSpace() = default;

  BackendKind kind() const { return backend_->kind(); }

  /// A name that `select_space` accepts, such as "serial", "cpu:16" or "cuda:0".
  const std::string& name() const { return backend_->name(); }

  /// The most CPU threads that an operation uses.
  int threads() const { return backend_->threads(); }

  /// Where this space's arrays live unless told otherwise.
  MemorySpace memory_space() const;

  /// Why `auto` passed a GPU over. Empty if it did not.
  const std::string& selection_note() const;

  /// Waits for all queued work. Throws if some of it failed.
  void fence() const;

  /// The current end of the queue, for ordering and timing.
  Event mark() const;

  /// A space on the same processor with a queue of its own.
  ExecutionSpace new_queue() const { return ExecutionSpace(backend_->new_queue()); }

  /// Holds this queue's later work back until the work now queued on `other` has run.
  /// Between two GPU queues the host does not wait.
  void wait_for(const ExecutionSpace& other) const;

  /// The same, for the work before an event.
  void wait_for(const Event& event) const;

  /// Gives the pools' cached blocks back to the system. Waits for the work that last used them.
  void release_cached_memory() const;

  /// Whether two spaces share a queue.
  friend bool operator==(const ExecutionSpace& a, const ExecutionSpace& b) {
    return a.backend_ == b.backend_;
  }

  /// For yoke's own use.
  detail::Backend& backend() const { return *backend_; }

 private:
  std::shared_ptr<detail::Backend> backend_;
  std::shared_ptr<const std::string> note_;
};

}  // namespace yoke
