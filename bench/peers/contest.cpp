#include "contest.hpp"

#include <algorithm>

#include "common/reference.hpp"
#include "threads.hpp"

namespace yoke::bench {
namespace {

/// How the entrants share the time.
struct Turns {
  int rounds;
  double seconds;
};

Turns turns_for(const Case& what, const ExecutionSpace& exec, double batch_seconds) {
  // Tensor cores lower the GPU's clock for a while, and a peer without them must not pay for that.
  if (what.math == Math::fast) return {7, 0.3};
  if (exec.kind() == BackendKind::cuda) return {7, 0.02};
  // A shared CPU's speed drifts, so each turn is a single batch.
  return {static_cast<int>(std::clamp(0.3 / batch_seconds, 3.0, 15.0)), 0};
}

/// A CPU's peer may add millions of terms in one chain, whose own rounding grows with its length.
double drift_of(const Result& result) {
  const std::string_view name = result.what.operation->name;
  const bool chains = name == "dot" || name == "norm2" || name.starts_with("reduce") ||
                      name.starts_with("segmented");
  if (!chains || result.backend == "cuda") return 1;
  return std::max(1.0, static_cast<double>(elements(result.what.shape)) / 0x1p22);
}

}  // namespace

bool Entry::right() const {
  constexpr double tolerances[] = {1e-3, 1e-11, 1e-3, 8e-3};  // In the order of Type.
  const double tolerance = tolerances[static_cast<int>(result.what.type)];
  return result.same_bits != false && difference.value_or(0) <= tolerance * drift_of(result) &&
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
                         std::optional<double> difference) {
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
  if (!work.error) {
    entries[0].result.same_bits =
        expected == reference_for(what, std::max(work.flops, work.bytes)).outputs;
  }
  const KeptThreadCount kept;
  bool spins = false;
  for (const Peer& peer : peers) {
    if (const auto run = peer.bind(what, stage)) {
      stage.run_once(run);
      if (peer.restate) peer.restate(what, stage);
      enter(peer.name, run, peer.same_work ? std::optional(difference_from_ours()) : std::nullopt);
      spins = spins || peer.spins;
    }
  }

  const Turns turns = turns_for(what, exec, samplers[0].batch_seconds());
  for (int round = 0; round < turns.rounds; ++round) {
    for (Sampler& sampler : samplers) {
      if (spins) wait_for_idle_threads();
      sampler.warm_up();
      sampler.sample(1, turns.seconds);
    }
  }
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].result.timing = samplers[i].timing();
  return entries;
}

}  // namespace yoke::bench
