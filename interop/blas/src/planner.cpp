#include "planner.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::detail::blas {
namespace {

constexpr double cuda_start_seconds = 1;

/// A guess at one core's speed in doubles, which serves until a product of the kind is timed.
constexpr double thread_flops = 40e9;

/// Three copies and a kernel, each of which waits.
constexpr double gpu_latency_seconds = 100e-6;

/// A side's first run pays for memory and for loading kernels, so it is judged on this many.
constexpr int trial_runs = 2;

/// A side that is expected to take this many times as long as the other gets no trial.
constexpr double hopeless_ratio = 3;

}  // namespace

Planner::Planner(int threads) : threads_(threads) {}

// Products of a kind are within a factor of 2 in work, and in work per byte.
Planner::Kind Planner::kind_of(const Cost& cost) {
  return {cost.doubles ? 1 : 0, std::ilogb(cost.flops), std::ilogb(cost.flops / cost.bytes)};
}

Planner::Tally Planner::tally(const Cost& cost, Side side) const {
  const auto found = tallies_.find(kind_of(cost));
  return found == tallies_.end() ? Tally{} : found->second.at(static_cast<std::size_t>(side));
}

double Planner::expected_seconds(const Cost& cost, Side side) const {
  const Tally seen = tally(cost, side);
  const double measured = cost.flops * seen.seconds_per_flop;
  if (seen.runs >= trial_runs) return measured;
  if (side == Side::cpu) {
    return seen.runs > 0 ? measured
                         : cost.flops / (threads_ * thread_flops * (cost.doubles ? 1 : 2));
  }
  const GpuSpeed& gpu = gpu_.value();
  return std::min(measured, gpu_latency_seconds + cost.bytes / gpu.bytes_per_second +
                                cost.flops / (cost.doubles ? gpu.double_flops : gpu.float_flops));
}

bool Planner::worth_starting_gpu(const Cost& cost) const {
  return cpu_seconds_ + expected_seconds(cost, Side::cpu) > cuda_start_seconds;
}

Side Planner::choose(const Cost& cost) const {
  if (!gpu_) return Side::cpu;
  const double on_cpu = expected_seconds(cost, Side::cpu);
  const double on_gpu = expected_seconds(cost, Side::gpu);
  const Side favourite = on_gpu < on_cpu ? Side::gpu : Side::cpu;
  const Side other = on_gpu < on_cpu ? Side::cpu : Side::gpu;
  const bool gets_trial = tally(cost, favourite).runs >= trial_runs &&
                          tally(cost, other).runs < trial_runs &&
                          std::max(on_cpu, on_gpu) < hopeless_ratio * std::min(on_cpu, on_gpu);
  return gets_trial ? other : favourite;
}

void Planner::note(const Cost& cost, Side side, double seconds) {
  Tally& seen = tallies_[kind_of(cost)].at(static_cast<std::size_t>(side));
  seen.runs = std::min(seen.runs + 1, trial_runs);
  seen.seconds_per_flop = std::min(seen.seconds_per_flop, seconds / cost.flops);
  if (side == Side::cpu) cpu_seconds_ += seconds;
}

}  // namespace yoke::detail::blas
