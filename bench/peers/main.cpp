// yoke-peers: yoke beside other libraries, in one run.

#include "common/command_line.hpp"
#include "common/progress.hpp"
#include "contest.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {
namespace {

using detail::number_text;
using detail::percent_text;
using detail::seconds_text;
using detail::Table;

std::vector<Operation> contested_operations() {
  std::vector<Operation> catalogue;
  for (Operation operation : built_in_operations()) {
    operation.by_default = true;
    for (const char* name :
         {"axpy", "dot", "norm2", "gemv", "gemv_transposed", "gemm", "stencil", "scan"}) {
      if (operation.name == name) catalogue.push_back(operation);
    }
  }
  for (const Operation& operation : lambda_operations()) catalogue.push_back(operation);
  return catalogue;
}

std::vector<Peer> peers_for(const ExecutionSpace& exec, const std::vector<std::string>& libraries) {
  const bool on_gpu = exec.kind() == BackendKind::cuda;
  std::vector<Peer> peers = on_gpu ? gpu_peers(exec) : std::vector{openmp_peer()};
  peers.push_back(built_in_peer());
  if (on_gpu) return peers;
  for (const std::string& library : libraries) peers.push_back(load_cblas(library));
  return peers;
}

void add_rows(Table& table, const ExecutionSpace& exec, const std::vector<Entry>& entries) {
  const Result& ours = entries.front().result;
  std::string of_pins;
  if (exec.kind() == BackendKind::cuda && !ours.what.operation->family->counts_flops) {
    of_pins =
        percent_text(ours.bytes / ours.timing.seconds / gpu_of({exec}).value().bytes_per_second);
  }
  const std::vector<std::string> start{std::string(ours.what.operation->name),
                                       to_string(ours.what.type),
                                       shape_text(ours.what.shape),
                                       exec.name(),
                                       seconds_text(ours.timing.seconds),
                                       ours.rate_text(),
                                       of_pins};
  const auto add = [&](std::initializer_list<std::string> rest) {
    std::vector<std::string> row = start;
    row.insert(row.end(), rest);
    if (ours.same_bits == false) row.back() = "yoke's bits DIFFER from the reference";
    table.add_row(std::move(row));
  };
  if (entries.size() == 1) add({"none", "", "", "", ""});
  for (std::size_t i = 1; i < entries.size(); ++i) {
    const Result& theirs = entries[i].result;
    add({theirs.library, seconds_text(theirs.timing.seconds), theirs.rate_text(),
         number_text(theirs.timing.seconds / ours.timing.seconds),
         entries[i].agrees() ? "agree" : detail::join("DIFFER by ", entries[i].difference)});
  }
}

int run(const std::vector<Operation>& catalogue, CommonOptions options,
        const std::vector<std::string>& libraries) {
  const std::vector<Case> cases =
      select_cases(catalogue, options.selection, &DefaultSides::against_peers);
  if (options.json) check_writable(*options.json);
  if (options.backends.empty()) options.backends = {"auto"};

  Table table;
  table.add_group("", {"op", "type", "shape", "space"}, Table::Align::left);
  table.add_group("yoke", {"time", "rate", "of pins"}, Table::Align::right);
  table.add_group("peer", {"name", "time", "rate"}, Table::Align::right);
  table.add_group("", {"yoke/peer", "results"}, Table::Align::right);

  std::vector<ExecutionSpace> spaces;
  spaces.reserve(options.backends.size());
  for (const std::string& name : options.backends) spaces.push_back(select_space(name));
  std::vector<Result> results;
  bool all_right = true;
  {
    Progress progress(spaces.size() * cases.size());
    for (const ExecutionSpace& exec : spaces) {
      const std::vector<Peer> peers = peers_for(exec, libraries);
      for (const Case& what : cases) {
        progress.next(what.name() + " on " + exec.name());
        const std::vector<Entry> entries = run_contest(what, exec, peers);
        add_rows(table, exec, entries);
        for (const Entry& entry : entries) {
          results.push_back(entry.result);
          all_right = all_right && entry.agrees() && entry.result.same_bits != false;
        }
      }
    }
  }
  std::cout << table.text();
  std::cout.flush();
  if (options.json) write_results(*options.json, spaces, results);
  return all_right ? 0 : results_differ;
}

}  // namespace
}  // namespace yoke::bench

int main(int argc, char** argv) {
  using namespace yoke::bench;

  const std::vector<Operation> catalogue = contested_operations();
  CLI::App app("Times yoke beside other libraries, on the same data, and checks their results.",
               "yoke-peers");
  CommonOptions options;
  std::vector<std::string> libraries;
  add_common_options(app, catalogue, options);
  app.add_option("--blas", libraries, "A CBLAS shared library to face on the CPU; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
  return run_program(app, argc, argv, [&] { return run(catalogue, options, libraries); });
}
