#include "marker.hpp"

#include "device.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::cuda {

EventMarker::EventMarker(const Queue& queue, Timed timed) : ordinal_(queue.ordinal()) {
  const DeviceScope scope(ordinal_);
  check(cudaEventCreateWithFlags(&event_,
                                 timed == Timed::yes ? cudaEventDefault : cudaEventDisableTiming),
        "event");
  const cudaError_t status = cudaEventRecord(event_, queue.stream());
  if (status != cudaSuccess) cudaEventDestroy(event_);
  check(status, "event");
}

// Without a scope, the runtime would give a thread that has no context one on GPU 0.
EventMarker::~EventMarker() {
  const DeviceScope scope(ordinal_);
  worked(cudaEventDestroy(event_));
}

bool EventMarker::passed() const noexcept {
  const DeviceScope scope(ordinal_);
  // In any other mode, a query fails while another thread captures a graph, and spoils the graph.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  worked(cudaThreadExchangeStreamCaptureMode(&mode));
  const cudaError_t status = cudaEventQuery(event_);
  if (status != cudaErrorNotReady) worked(status);
  worked(cudaThreadExchangeStreamCaptureMode(&mode));
  // After these errors no work runs any more. Any other says nothing about the work.
  return status == cudaSuccess || is_sticky(status) || status == cudaErrorCudartUnloading ||
         status == cudaErrorInitializationError;
}

void EventMarker::wait() const {
  const DeviceScope scope(ordinal_);
  check(cudaEventSynchronize(event_), "event");
}

double EventMarker::seconds_since(const Marker& earlier) const {
  const auto* start = dynamic_cast<const EventMarker*>(&earlier);
  if (start == nullptr || start->ordinal_ != ordinal_) refuse_other_clock();
  const DeviceScope scope(ordinal_);
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start->event_, event_), "seconds_between");
  return milliseconds * 1e-3;
}

}  // namespace yoke::detail::cuda
