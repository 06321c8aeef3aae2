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

EventMarker::~EventMarker() { worked(cudaEventDestroy(event_)); }

bool EventMarker::passed() const noexcept { return cudaEventQuery(event_) != cudaErrorNotReady; }

void EventMarker::wait() const { check(cudaEventSynchronize(event_), "event"); }

double EventMarker::seconds_since(const Marker& earlier) const {
  const auto* start = dynamic_cast<const EventMarker*>(&earlier);
  if (start == nullptr || start->ordinal_ != ordinal_) refuse_other_clock();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start->event_, event_), "seconds_between");
  return milliseconds * 1e-3;
}

}  // namespace yoke::detail::cuda
