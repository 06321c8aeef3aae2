#pragma once

#include <cuda_runtime_api.h>

#include "yoke/cuda/queue.hpp"

namespace yoke::detail::cuda {

/// A CUDA event at the end of a queue.
class EventMarker final : public Marker {
 public:
  EventMarker(const Queue& queue, Timed timed);
  EventMarker(const EventMarker&) = delete;
  EventMarker& operator=(const EventMarker&) = delete;
  ~EventMarker() override;

  bool passed() const noexcept override;
  void wait() const override;
  double seconds_since(const Marker& earlier) const override;

  cudaEvent_t event() const { return event_; }

 private:
  int ordinal_;
  cudaEvent_t event_ = nullptr;
};

}  // namespace yoke::detail::cuda
