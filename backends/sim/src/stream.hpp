#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>

#include "gpu.hpp"
#include "yoke/core/backend.hpp"

namespace yoke::detail::sim {

/// The steps of a queue, which run only when something waits for them. Markers keep it alive.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {}

  Gpu& gpu() const { return *gpu_; }

  /// A step must not throw.
  void push(std::function<void()> step);

  /// Runs the steps that are queued now.
  void run_all() noexcept;

  /// Throws if the GPU is broken, or if a kernel is the caller.
  void check_usable(const char* operation) const;

  std::shared_ptr<Marker> mark(Timed timed);

  /// Holds later steps back until the marker has passed.
  void wait_for(const Marker& marker);

 private:
  class Point;

  void run_until(Index count) noexcept;

  std::shared_ptr<Gpu> gpu_;
  std::deque<std::function<void()>> steps_;
  Index pushed_ = 0;
  std::atomic<Index> done_{0};  // A pool reads it under its own lock, and so without `lock_all`.
};

}  // namespace yoke::detail::sim
