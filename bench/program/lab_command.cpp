#include "lab_command.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include "common/progress.hpp"
#include "common/results.hpp"
#include "lab/lab.hpp"
#include "report/sections.hpp"
#include "report/terminal.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::fail;
using detail::join;

struct Experiment {
  const char* name;
  void (*run)(Lab&);
  const char* gpu_half;  ///< What is left out without a GPU. Null if nothing is.
};

constexpr std::array<Experiment, 8> experiments{{
    {"size", size_experiment, "the crossovers and transfers"},
    {"threads", threads_experiment, nullptr},
    {"launch", launch_experiment, "blocks, grids and occupancy"},
    {"coalescing", coalescing_experiment, "the warps' access patterns"},
    {"divergence", divergence_experiment, "the split warps"},
    {"memory", memory_experiment, "pinned and unified memory, and overlap"},
    {"matmul", matmul_experiment, "the GPU's three products"},
    {"roofline", roofline_experiment, "the GPU's roof"},
}};

std::vector<Experiment> choose_experiments(const std::vector<std::string>& names) {
  const auto named = [&](std::string_view name) {
    return std::count(names.begin(), names.end(), name) > 0;
  };
  for (const std::string& name : names) {
    const auto has_name = [&](const Experiment& experiment) { return name == experiment.name; };
    if (name != "all" && std::none_of(experiments.begin(), experiments.end(), has_name)) {
      fail("unknown experiment \"", name, "\"; use ", experiment_names(), " or all");
    }
  }
  std::vector<Experiment> chosen;
  std::copy_if(experiments.begin(), experiments.end(), std::back_inserter(chosen),
               [&](const Experiment& experiment) {
                 return names.empty() || named("all") || named(experiment.name);
               });
  return chosen;
}

std::optional<Index> size_cap(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const Shape shape = parse_shape(*text);
  double floats = 1;
  for (const Index side : shape) floats *= static_cast<double>(side);
  if (floats < Lab::least_floats) {
    fail("--size: ", *text, " is too small; the lab's largest array needs at least ",
         Lab::least_floats, " elements");
  }
  return static_cast<Index>(std::min(floats, 0x1p53));
}

struct Processors {
  std::optional<ExecutionSpace> cpu;
  std::optional<ExecutionSpace> gpu;
  std::string why_no_gpu = "--backends names no GPU";
};

Processors choose_processors(const std::vector<std::string>& names) {
  Processors chosen;
  for (const std::string& name : names.empty() ? std::vector<std::string>{"auto"} : names) {
    const ExecutionSpace exec = select_space(name);
    std::optional<ExecutionSpace>& place = is_gpu(exec) ? chosen.gpu : chosen.cpu;
    if (place || exec.kind() == BackendKind::serial) {
      fail("--backends: the lab takes at most one cpu[:threads] and one GPU, and so not ", name);
    }
    place = exec;
    if (!exec.selection_note().empty()) chosen.why_no_gpu = exec.selection_note();
  }
  if (!chosen.cpu) chosen.cpu = select_space("cpu");
  return chosen;
}

void print_figures(std::ostream& out, const Run& run) {
  const std::vector<Run> runs{run};
  for (const Section& section : sections_of(Survey(runs))) {
    for (const Figure& figure : section.figures) out << '\n' << terminal_text(figure);
  }
  for (const Row& row : run.rows) {
    if (row.same_bits != false) continue;
    out << "MISMATCH: " << row.op << ' ' << row.variant << ' ' << shape_text(row.shape) << " on "
        << row.backend << '\n';
  }
}

}  // namespace

std::string experiment_names() {
  std::string names;
  for (const Experiment& experiment : experiments) {
    names.append(names.empty() ? "" : ", ").append(experiment.name);
  }
  return names;
}

bool run_lab(const LabOptions& options, std::ostream& out) {
  const std::vector<Experiment> chosen = choose_experiments(options.experiments);
  const std::optional<Index> cap = size_cap(options.size);
  options.files.check();
  const Processors on = choose_processors(options.backends);
  const ExecutionSpace& cpu = on.cpu.value();

  Run run = empty_run({on.gpu.value_or(cpu)});
  run.machine.threads = cpu.threads();
  out << cpu.name() << ": " << run.machine.cpu << '\n';
  if (on.gpu) {
    out << on.gpu->name() << ": "
        << (on.gpu->kind() == BackendKind::cuda ? run.machine.gpu.value() : "a pretend GPU")
        << '\n';
  } else {
    run.notes.push_back(join("Only the CPU's halves were run (", on.why_no_gpu, ")."));
    out << run.notes.back() << '\n';
  }
  out.flush();

  Progress progress(chosen.size());
  Lab lab(cpu, on.gpu, cap, [&](const std::string& row) { progress.within(row); });
  for (const Experiment& experiment : chosen) {
    out << "\n== " << experiment.name << " (" << &experiment - chosen.data() + 1 << " of "
        << chosen.size() << ")\n"
        << std::flush;
    progress.next(experiment.name);
    Run part{run.name, run.machine, {}, lab.conduct(experiment.name, experiment.run)};
    progress.clear();
    print_figures(out, part);
    if (!on.gpu && experiment.gpu_half != nullptr) {
      run.notes.push_back(join("Left out of ", experiment.name, ": ", experiment.gpu_half, "."));
      out << run.notes.back() << '\n';
    }
    run.rows.insert(run.rows.end(), part.rows.begin(), part.rows.end());
  }
  out.flush();
  options.files.write({run});
  return std::none_of(run.rows.begin(), run.rows.end(),
                      [](const Row& row) { return row.same_bits == false; });
}

}  // namespace yoke::bench
