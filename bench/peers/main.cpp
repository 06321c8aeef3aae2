// yoke-peers: yoke beside other libraries, in one run.

#include <csignal>

#include "applications/applications.hpp"
#include "common/command_line.hpp"
#include "common/progress.hpp"
#include "euler/euler.hpp"
#include "report.hpp"
#include "suite.hpp"
#include "yoke/core/message.hpp"
#include "yoke/cuda/gemm_kernels.hpp"

namespace yoke::bench {
namespace {

struct Options : CommonOptions {
  std::vector<std::string> libraries;
  std::vector<std::string> suites;
  bool products = false;
  bool sample = false;
  std::uint32_t seed = 2026;
};

/// The signal that asked for the run to end after its current case, or 0.
volatile std::sig_atomic_t stop_signal = 0;

/// A second Ctrl-C ends the program at once.
void note_stop(int signal) {
  stop_signal = signal;
  std::signal(SIGINT, SIG_DFL);
}

std::vector<Peer> peers_for(const ExecutionSpace& exec, const std::vector<std::string>& libraries) {
  const bool on_gpu = exec.kind() == BackendKind::cuda;
  std::vector<Peer> peers =
      on_gpu ? gpu_peers(exec)
             : std::vector{openmp_peer(), glibc_peer(), libstdcxx_peer(),
                           openmp_euler_peer<false>(), openmp_euler_peer<true>()};
  if (const std::optional<Peer> sleef = sleef_peer(); sleef && !on_gpu) peers.push_back(*sleef);
  peers.push_back(built_in_peer());
  peers.push_back(dense_peer());
  peers.push_back(probe_peer());
  if (const std::optional<Peer> kokkos = kokkos_peer(exec)) peers.push_back(*kokkos);
  if (!on_gpu) {
    for (const std::string& library : libraries) peers.push_back(load_cblas(library));
  }
  return peers;
}

/// Each case, and the group in whose summary it counts, if any.
std::vector<std::pair<Case, std::string>> cases_for(const std::vector<Operation>& catalogue,
                                                    const Options& options) {
  const Selection& selection = options.selection;
  std::vector<std::pair<Case, std::string>> cases;
  const auto add = [&](const std::vector<Case>& more, const std::string& group) {
    for (const Case& what : more) {
      if (selection.type.value_or(what.type) == what.type) cases.emplace_back(what, group);
    }
  };
  const bool has_lists = options.products || options.sample || !options.suites.empty();
  if (!selection.operations.empty() || !has_lists) {
    add(select_cases(catalogue, selection, &DefaultSides::against_peers), "");
  } else if (selection.size || selection.math == Math::fast) {
    detail::fail(
        "--size and --math need an OP, since --products, --sample and --suite have their own");
  }
  if (!options.suites.empty() && (selection.type == Type::f16 || selection.type == Type::bf16)) {
    detail::fail("--suite is for f32 and f64, and not for ", to_string(*selection.type));
  }
  if (options.products) add(product_suite(catalogue), "");
  const auto types =
      selection.type ? std::vector{*selection.type} : std::vector{Type::f32, Type::f64};
  for (const Type type : types) {
    if (options.sample) add(product_sample(catalogue, type, options.seed), "sample");
  }
  for (const std::string& suite : options.suites) {
    for (const Type type : types) add(named_suite(catalogue, suite, type), suite);
  }
  return cases;
}

int run(const std::vector<Operation>& catalogue, Options options) {
  const auto cases = cases_for(catalogue, options);
  options.files.check();
  if (options.backends.empty()) options.backends = {"auto"};
  std::vector<ExecutionSpace> spaces;
  spaces.reserve(options.backends.size());
  for (const std::string& name : options.backends) {
    spaces.push_back(select_space(name));
    if (spaces.back().kind() == BackendKind::sim) detail::fail("--backends: no peer runs on sim");
  }

  std::vector<Contest> contests;
  std::vector<Result> results;
  bool all_right = true;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_stop);
  {
    Progress progress(spaces.size() * cases.size());
    for (const ExecutionSpace& exec : spaces) {
      const std::vector<Peer> peers = peers_for(exec, options.libraries);
      for (const auto& [what, group] : cases) {
        if (stop_signal != 0 && !contests.empty()) break;
        progress.next(what.name() + " on " + exec.name());
        std::vector<Peer> entrants = peers;
        if (group == "sizes" && exec.kind() == BackendKind::cpu && exec.threads() > 1) {
          entrants.push_back(one_thread_peer());
        }
        contests.push_back({exec, run_contest(what, exec, entrants), group});
        for (const Entry& entry : contests.back().entries) {
          results.push_back(entry.result);
          all_right = all_right && entry.right();
        }
      }
    }
  }
  for (const ExecutionSpace& exec : spaces) {
    if (exec.kind() != BackendKind::cuda || !(options.products || options.sample)) continue;
    const auto kernels = detail::cuda::gemm_kernels_of(exec.backend());
    std::cout << "Products on " << exec.name() << ": " << kernels.in_general << "\n"
              << "  in f64: " << kernels.for_doubles << "\n\n";
  }
  std::cout << report(contests);
  std::cout.flush();
  options.files.write({run_of(spaces, results)});
  if (stop_signal != 0) {
    std::cerr << "yoke-peers: stopped after " << contests.size() << " of "
              << spaces.size() * cases.size() << " cases\n";
    return 128 + stop_signal;
  }
  return all_right ? 0 : results_differ;
}

}  // namespace
}  // namespace yoke::bench

int main(int argc, char** argv) {
  using namespace yoke::bench;

  const std::vector<Operation> catalogue = contested_operations();
  CLI::App app("Times yoke beside other libraries, on the same data, and checks their results.",
               "yoke-peers");
  Options options;
  add_common_options(app, catalogue, {std::begin(type_names), std::end(type_names)}, options);
  app.add_option_function<std::string>(
         "--math",
         [&](const std::string& math) {
           options.selection.math = math == "fast" ? yoke::Math::fast : yoke::Math::exact;
         },
         "For gemm on f32 (default: exact)")
      ->check(CLI::IsMember({"exact", "fast"}));
  app.add_flag("--products", options.products,
               "Run a fixed list of large, thin and batched products");
  CLI::Option* sample = app.add_flag("--sample", options.sample,
                                     "Run 40 seeded products with sides from 256 to 8192");
  app.add_option("--seed", options.seed, "Which products --sample draws")
      ->capture_default_str()
      ->needs(sample)
      ->type_name("N");
  app.add_option("--suite", options.suites, "Run named lists of cases, with commas between")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(suite_names()))
      ->type_name("LIST");
  app.add_option("--blas", options.libraries,
                 "A CBLAS shared library to face on the CPU; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
  return run_program(app, argc, argv, [&] { return run(catalogue, options); });
}
