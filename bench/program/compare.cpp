#include "compare.hpp"

#include <algorithm>
#include <ostream>

#include "common/progress.hpp"
#include "common/reference.hpp"
#include "compare_table.hpp"

namespace yoke::bench {
namespace {

constexpr double seconds_per_timing = 0.1;

ComparedCase compare_case(const Case& what, const std::vector<ExecutionSpace>& spaces,
                          MemorySpace memory) {
  ComparedCase compared;
  std::vector<Outputs> outputs;
  std::optional<Reference> reference;
  for (const ExecutionSpace& exec : spaces) {
    Stage stage(exec, is_gpu(exec) ? memory : MemorySpace::host);
    const Work work = what.bind(stage);
    outputs.push_back(stage.run_once(work.run));
    if (exec.kind() == BackendKind::serial) reference = {"serial", outputs.back()};
    Result result{what,
                  to_string(exec.kind()),
                  "yoke",
                  exec.threads(),
                  is_gpu(exec) ? memory : MemorySpace::host,
                  measure(exec, work.run, seconds_per_timing),
                  work.bytes,
                  work.flops,
                  {},
                  {}};
    if (is_gpu(exec)) {
      result.seconds_with_transfers =
          measure(exec, stage.with_transfers(work.run), seconds_per_timing).seconds;
    }
    compared.results.push_back(std::move(result));
  }

  if (!reference) reference = reference_for(what, compared.results.front().flops);
  compared.reference = reference->backend;
  for (std::size_t i = 0; i < spaces.size(); ++i) {
    compared.results[i].same_bits = outputs[i] == reference->outputs;
  }
  return compared;
}

}  // namespace

std::vector<ExecutionSpace> choose_spaces(const std::vector<std::string>& names,
                                          std::ostream& out) {
  if (names.empty()) {
    const ExecutionSpace best = select_space("auto");
    if (is_gpu(best)) return {select_space("cpu"), best};
    out << "Comparing serial with cpu (" << best.selection_note() << ").\n\n";
    return {select_space("serial"), best};
  }
  std::vector<ExecutionSpace> spaces;
  spaces.reserve(names.size());
  for (const std::string& name : names) spaces.push_back(select_space(name));
  return spaces;
}

bool run_compare(const std::vector<Operation>& catalogue, const CompareOptions& options,
                 std::ostream& out) {
  select_cases(catalogue, options.selection, &DefaultSides::with_gpu);  // Bad words fail first.
  options.files.check();
  const std::vector<ExecutionSpace> spaces = choose_spaces(options.backends, out);

  const auto uses = [&](BackendKind kind) {
    return std::any_of(spaces.begin(), spaces.end(),
                       [&](const auto& exec) { return exec.kind() == kind; });
  };
  auto default_side = &DefaultSides::without_gpu;
  if (uses(BackendKind::cuda) && !uses(BackendKind::serial)) default_side = &DefaultSides::with_gpu;
  std::vector<Case> cases = select_cases(catalogue, options.selection, default_side);
  if (uses(BackendKind::cuda) && options.memory == MemorySpace::unified) {
    const auto smaller = select_cases(catalogue, options.selection, &DefaultSides::unified);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      cases[i].shape = std::min(cases[i].shape, smaller[i].shape);
    }
  }

  std::vector<Ceilings> ceilings;
  std::vector<ComparedCase> compared;
  std::vector<Result> results;
  {
    Progress progress(spaces.size() + cases.size());
    for (const ExecutionSpace& exec : spaces) {
      progress.next("ceilings of " + exec.name());
      ceilings.push_back(measure_ceilings(exec));
    }
    for (const Case& what : cases) {
      progress.next(what.name());
      compared.push_back(compare_case(what, spaces, options.memory));
      results.insert(results.end(), compared.back().results.begin(), compared.back().results.end());
      for (const ExecutionSpace& exec : spaces) {
        if (is_gpu(exec) && options.memory == MemorySpace::unified) exec.release_cached_memory();
      }
    }
  }
  print_comparison(out, spaces, ceilings, compared);
  out.flush();
  options.files.write({run_of(spaces, results)});
  return std::all_of(results.begin(), results.end(),
                     [](const Result& result) { return result.same_bits == true; });
}

}  // namespace yoke::bench
