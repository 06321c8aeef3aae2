#include "contest.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "common/reference.hpp"

namespace yoke::bench {
namespace {

constexpr int rounds = 7;
constexpr double seconds_per_turn = 0.02;

/// Tensor cores lower the GPU's clock for a while, and a peer without them must not pay for that.
constexpr double seconds_per_hot_turn = 0.3;

/// Longer than OpenBLAS's and MKL's idle threads spin.
constexpr std::chrono::milliseconds spin_time{220};

}  // namespace

bool Entry::right() const {
  constexpr double tolerances[] = {1e-3, 1e-11, 1e-3, 8e-3};  // In the order of Type.
  const double tolerance = tolerances[static_cast<int>(result.what.type)];
  return result.same_bits != false && difference <= tolerance &&
         result.error.value_or(0) <= tolerance;
}

std::vector<Entry> run_contest(const Case& what, const ExecutionSpace& exec,
                               const std::vector<Peer>& peers) {
  Stage stage(exec, MemorySpace::device);
  const Work work = what.bind(stage);
  const Outputs expected = stage.run_once(work.run);
  const std::function<double()> difference_from_ours = stage.keep_outputs();

  std::vector<Entry> entries;
  std::vector<Sampler> samplers;
  const auto enter = [&](const std::string& library, const std::function<void()>& run,
                         double difference) {
    entries.push_back({{what,
                        to_string(exec.kind()),
                        library,
                        exec.threads(),
                        exec.memory_space(),
                        {},
                        work.bytes,
                        work.flops,
                        {},
                        {},
                        work.error ? std::optional(work.error()) : std::nullopt},
                       difference});
    samplers.emplace_back(exec, run);
  };
  enter("yoke", work.run, 0);
  if (!work.error)
    entries[0].result.same_bits = expected == reference_for(what, work.flops).outputs;
  bool spins = false;
  for (const Peer& peer : peers) {
    if (const auto run = peer.bind(what, stage)) {
      stage.run_once(run);
      if (peer.restate) peer.restate(what, stage);
      enter(peer.name, run, difference_from_ours());
      spins = spins || peer.spins;
    }
  }

  for (int round = 0; round < rounds; ++round) {
    for (Sampler& sampler : samplers) {
      if (spins) std::this_thread::sleep_for(spin_time);
      sampler.warm_up();
      sampler.sample(1, what.math == Math::fast ? seconds_per_hot_turn : seconds_per_turn);
    }
  }
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].result.timing = samplers[i].timing();
  return entries;
}

}  // namespace yoke::bench
