#pragma once

// Decides whether a large product is quicker on the CPU, or on the GPU with its copies. It starts
// from a model, and believes the times of earlier products of about the same shape over that.

#include <array>
#include <limits>
#include <map>
#include <optional>

namespace yoke::detail::blas {

enum class Side { cpu, gpu };

struct Cost {
  bool doubles;
  double flops;
  double bytes;  ///< That would cross the bus.
};

struct GpuSpeed {
  double bytes_per_second;  ///< To or from pageable memory.
  double float_flops;
  double double_flops;
};

class Planner {
 public:
  /// Below this, a GPU's latency alone loses to a few cores.
  static constexpr double least_flops = 0x1p26;

  explicit Planner(int threads);

  /// Whether the CPU's time on large products, this one included, would have paid for starting
  /// CUDA.
  bool worth_starting_gpu(const Cost& cost) const;

  void set_gpu(const GpuSpeed& speed) { gpu_ = speed; }

  /// The CPU, until the GPU's speed is set.
  Side choose(const Cost& cost) const;

  void note(const Cost& cost, Side side, double seconds);

 private:
  struct Tally {
    int runs = 0;
    double seconds_per_flop = std::numeric_limits<double>::infinity();  // The best.
  };

  using Kind = std::array<int, 3>;

  static Kind kind_of(const Cost& cost);
  Tally tally(const Cost& cost, Side side) const;
  double expected_seconds(const Cost& cost, Side side) const;

  int threads_;
  double cpu_seconds_ = 0;
  std::optional<GpuSpeed> gpu_;
  std::map<Kind, std::array<Tally, 2>> tallies_;
};

}  // namespace yoke::detail::blas
