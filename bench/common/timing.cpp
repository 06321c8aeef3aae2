#include "timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace yoke::bench {

namespace {

constexpr double long_call_seconds = 0.1;

}  // namespace

Sampler::Sampler(const ExecutionSpace& exec, std::function<void()> work)
    : exec_(exec), work_(std::move(work)), batch_seconds_(run_batch()) {
  // Against this, a launch and a fence cost well under 1%.
  constexpr double least_batch_seconds = 3e-3;
  if (batch_seconds_ > long_call_seconds) return;
  while ((batch_seconds_ = run_batch()) < least_batch_seconds) batch_ *= 2;
}

void Sampler::warm_up() const {
  if (batch_seconds_ <= long_call_seconds) run_batch();
}

double Sampler::run_batch() const {
  using Clock = std::chrono::steady_clock;
  exec_.fence();
  const auto start = Clock::now();
  for (long call = 0; call < batch_; ++call) work_();
  exec_.fence();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void Sampler::sample(int least, double seconds) {
  for (; least > 0 || seconds > 0; --least) {
    const double taken = run_batch();
    samples_.push_back(taken / static_cast<double>(batch_));
    seconds -= taken;
  }
}

Timing Sampler::timing() const {
  std::vector<double> sorted = samples_;
  std::sort(sorted.begin(), sorted.end());
  const auto quantile = [&](double fraction) {
    const double place = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted.at(below), sorted[std::min(below + 1, sorted.size() - 1)],
                     place - std::floor(place));
  };
  const double median = quantile(0.5);
  return {median, (quantile(0.75) - quantile(0.25)) / median};
}

Timing measure(const ExecutionSpace& exec, std::function<void()> work, double seconds) {
  Sampler sampler(exec, std::move(work));
  sampler.sample(3, seconds);
  return sampler.timing();
}

}  // namespace yoke::bench
