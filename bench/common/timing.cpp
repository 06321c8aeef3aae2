#include "timing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "yoke/core/stopwatch.hpp"

namespace yoke::bench {

namespace {

using detail::seconds_of;

constexpr double long_call_seconds = 0.1;

Timing timing_of(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const auto quantile = [&](double fraction) {
    const double place = fraction * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(samples.at(below), samples[std::min(below + 1, samples.size() - 1)],
                     place - std::floor(place));
  };
  const double median = quantile(0.5);
  return {median, (quantile(0.75) - quantile(0.25)) / median};
}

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
  exec_.fence();
  return seconds_of([&] {
    for (long call = 0; call < batch_; ++call) work_();
    exec_.fence();
  });
}

void Sampler::sample(int least, double seconds) {
  for (; least > 0 || seconds > 0; --least) {
    const double taken = run_batch();
    samples_.push_back(taken / static_cast<double>(batch_));
    seconds -= taken;
  }
}

Timing Sampler::timing() const { return timing_of(samples_); }

Timing measure(const ExecutionSpace& exec, std::function<void()> work, double seconds) {
  Sampler sampler(exec, std::move(work));
  sampler.sample(3, seconds);
  return sampler.timing();
}

Timing measure_after(const std::function<void()>& prepare, const std::function<void()>& work,
                     double seconds) {
  prepare();
  work();
  std::vector<double> samples;
  while (samples.size() < 3 || seconds > 0) {
    seconds -= seconds_of(prepare);
    seconds -= samples.emplace_back(seconds_of(work));
  }
  return timing_of(samples);
}

}  // namespace yoke::bench
