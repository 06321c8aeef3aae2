#pragma once

#include <functional>
#include <vector>

#include "yoke/core/execution_space.hpp"

namespace yoke::bench {

struct Timing {
  double seconds;  ///< The median time of one call.
  double spread;   ///< The distance between the quartiles, over the median.
};

/// Times calls by the host's clock, in batches that each end in a fence.
class Sampler {
 public:
  /// Warms `work` up, and finds how many calls make a batch long enough to time.
  Sampler(const ExecutionSpace& exec, std::function<void()> work);

  /// Adds `least` samples, and more until about `seconds` have passed.
  void sample(int least, double seconds);

  /// Runs a batch and throws its time away, unless a call is so long that it warms itself up.
  void warm_up() const;

  /// How long a batch took when the sampler was made.
  double batch_seconds() const { return batch_seconds_; }

  Timing timing() const;

 private:
  double run_batch() const;

  ExecutionSpace exec_;
  std::function<void()> work_;
  long batch_ = 1;
  double batch_seconds_;
  std::vector<double> samples_;
};

/// A warm-up, then at least three samples over about `seconds`.
Timing measure(const ExecutionSpace& exec, std::function<void()> work, double seconds);

/// The same for work that ends in a wait of its own, with an untimed `prepare` before each call.
Timing measure_after(const std::function<void()>& prepare, const std::function<void()>& work,
                     double seconds);

}  // namespace yoke::bench
