#include "stream.hpp"

#include <chrono>
#include <utility>

#include "launch.hpp"
#include "memory.hpp"
#include "trap.hpp"
#include "yoke/backends/gpu_rules.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::sim {
namespace {

using Clock = std::chrono::steady_clock;

/// A real queue fills up too. Past this many steps, the older half runs.
constexpr Index most_waiting_steps = 8192;

/// A caller who asks this often whether an event is done is waiting for it.
constexpr int most_polls = 10;

}  // namespace

std::unique_lock<ForkSafe<std::recursive_mutex>> lock_all() {
  return std::unique_lock(once([] { return ForkSafe<std::recursive_mutex>(); }));
}

class Stream::Point final : public Marker {
 public:
  Point(std::shared_ptr<Stream> stream, std::shared_ptr<const Clock::time_point> time)
      : stream_(std::move(stream)), position_(stream_->pushed_), time_(std::move(time)) {}

  bool passed() const noexcept override { return stream_->done_ >= position_; }

  bool poll() const noexcept override {
    if (!passed() && ++polls_ >= most_polls) stream_->run_until(position_);
    return passed();
  }

  void wait() const override {
    stream_->run_until(position_);
    stream_->check_usable("event");
  }

  double seconds_since(const Marker& earlier) const override {
    const auto* start = dynamic_cast<const Point*>(&earlier);
    if (start == nullptr || start->stream_->gpu_ != stream_->gpu_) refuse_other_clock();
    return std::chrono::duration<double>(*time_ - *start->time_).count();
  }

  std::function<void()> runner() const {
    return [stream = stream_, position = position_] { stream->run_until(position); };
  }

 private:
  std::shared_ptr<Stream> stream_;
  Index position_;
  std::shared_ptr<const Clock::time_point> time_;
  mutable std::atomic<int> polls_{0};
};

void Stream::push(std::function<void()> step) {
  const auto lock = lock_all();
  set_trap();
  steps_.push_back(std::move(step));
  if (++pushed_ - done_ > most_waiting_steps) run_until(pushed_ - most_waiting_steps / 2);
}

void Stream::run_until(Index count) noexcept {
  const auto lock = lock_all();
  if (done_ >= count || Launch::running() != nullptr) return;
  set_trap();
  const Loans loans;
  while (done_ < count) {
    const std::function<void()> step = std::move(steps_.front());
    steps_.pop_front();
    step();
    ++done_;
  }
}

void Stream::run_all() noexcept {
  const auto lock = lock_all();
  run_until(pushed_);
}

void Stream::check_usable(const char* operation) const {
  const auto lock = lock_all();
  if (Launch::running() != nullptr) fail(operation, ": a GPU kernel cannot use a queue");
  if (!gpu_->fault.empty()) {
    fail<GpuFailure>(operation, " on sim: ", gpu_->fault, ". ", broken_gpu_note);
  }
}

std::shared_ptr<Marker> Stream::mark(Timed timed) {
  const auto lock = lock_all();
  check_usable("event");
  const auto time = timed == Timed::yes ? std::make_shared<Clock::time_point>() : nullptr;
  if (time != nullptr) push([time] { *time = Clock::now(); });
  return std::make_shared<Point>(shared_from_this(), time);
}

void Stream::wait_for(const Marker& marker) {
  const auto* point = dynamic_cast<const Point*>(&marker);
  if (point == nullptr) return marker.wait();
  check_usable("wait_for");
  push(point->runner());
}

}  // namespace yoke::detail::sim
