#pragma once

#include <memory>
#include <utility>

#include "yoke/core/backend.hpp"

namespace yoke {

/// A point in a queue, from `ExecutionSpace::mark`. Copies share it.
class Event {
 public:
  explicit Event(std::shared_ptr<const detail::Marker> marker,
                 std::weak_ptr<const detail::Backend> queue = {})
      : marker_(std::move(marker)), queue_(std::move(queue)) {}

  // With no move operations, an event is never left empty.
  Event(const Event&) = default;
  Event& operator=(const Event&) = default;
  ~Event() = default;

  /// Whether the work before the point has ended. Does not wait.
  bool done() const { return marker_->poll(); }

  /// Waits for the work before the point. Throws if it failed.
  void wait() const {
    marker_->wait();
    if (const auto queue = queue_.lock()) queue->throw_fault();
  }

  /// For yoke's own use.
  const detail::Marker& marker() const { return *marker_; }

 private:
  std::shared_ptr<const detail::Marker> marker_;
  std::weak_ptr<const detail::Backend> queue_;
};

/// The time from one event to another, by their processor's clock. Waits for both. Throws if they
/// are on different processors.
inline double seconds_between(const Event& first, const Event& second) {
  first.wait();
  second.wait();
  return second.marker().seconds_since(first.marker());
}

}  // namespace yoke
