#include "yoke/compare.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <limits>

#include "difference.hpp"
#include "yoke/backends/select_space.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke {

namespace detail {

/// One call of the function.
struct TrialRun {
  TrialRun(const ExecutionSpace& exec, FunctionRef<void(Trial&)> function) {
    Trial trial(exec);
    seconds = trial.timed([&] { function(trial); });
    seconds -= trial.setup_seconds_ + trial.upload_seconds_;
    transfer_seconds = trial.upload_seconds_;
    for (auto& output : trial.outputs_) {
      const Operand& there = output.first;
      Sample& sample = output.second;
      sample.bytes.resize(there.size() * there.element_bytes);
      Operand here = there;
      here.data = sample.bytes.data();
      here.location = {};
      transfer_seconds += trial.timed([&] { copy(exec, there, here); });
      outputs.push_back(std::move(sample));
    }
    // A CPU would work on the caller's own arrays.
    if (exec.memory_space() == MemorySpace::host) transfer_seconds = 0;
  }

  double seconds;
  double transfer_seconds;
  std::vector<Sample> outputs;
};

}  // namespace detail

namespace {

using detail::join;

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::vector<ExecutionSpace> choose_spaces(const detail::PlainVector<std::string>& names,
                                          std::string& note) {
  std::vector<ExecutionSpace> spaces;
  for (const std::string& name :
       names.empty() ? detail::PlainVector<std::string>{"serial", "cpu", "auto"} : names) {
    spaces.push_back(select_space(name));
  }
  if (names.empty() && spaces.back().kind() == BackendKind::cpu) {
    note = spaces.back().selection_note();
    spaces.pop_back();
  }
  return spaces;
}

std::string value_text(long double value) {
  // Enough digits to tell any two doubles, or any two 64-bit integers, apart.
  return join(std::setprecision(std::trunc(value) == value ? 20 : 17), value);
}

std::string difference_text(const Difference& difference) {
  std::string place;
  for (const Index i : difference.index) place += join(place.empty() ? "(" : ", ", i);
  const bool one_nan = std::isnan(difference.expected) || std::isnan(difference.found);
  return join(
      difference.array, place, place.empty() ? "" : ")", " is ", value_text(difference.found),
      ", not ", value_text(difference.expected),
      one_nan ? "" : join(" (", difference.ulps, difference.ulps == 1 ? " ULP)" : " ULPs)"));
}

}  // namespace

double Trial::timed(detail::FunctionRef<void()> step) const {
  using Clock = std::chrono::steady_clock;
  exec_.fence();
  const auto start = Clock::now();
  step();
  exec_.fence();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void Trial::watch(const detail::Operand& elements, const std::string& name, detail::Number number) {
  outputs_.push_back({elements,
                      {name,
                       {elements.extents, elements.extents + elements.rank},
                       number,
                       static_cast<std::size_t>(elements.element_bytes),
                       {}}});
}

bool Comparison::same_bits() const {
  return std::all_of(backends.begin(), backends.end(),
                     [](const BackendReport& report) { return report.differing == 0; });
}

std::string Comparison::text() const {
  using detail::Table;
  Table table;
  table.add_group("", {"backend"}, Table::Align::left);
  table.add_group("", {"time", "transfers"}, Table::Align::right);
  table.add_group("", {"bits"}, Table::Align::left);
  std::string details;
  for (const BackendReport& report : backends) {
    std::string bits = &report == backends.data() ? "the reference" : "same";
    if (report.differing > 0) {
      bits = join(report.differing, " of ", report.compared, " DIFFER");
      details += join("\n", report.backend, " against the first call on ", backends.front().backend,
                      "\n  first:   ", difference_text(report.first),
                      "\n  largest: ", difference_text(report.largest), "\n");
    }
    table.add_row({report.backend, detail::seconds_text(report.seconds),
                   report.transfer_seconds > 0 ? detail::seconds_text(report.transfer_seconds) : "",
                   bits});
  }
  return table.text() + details + (note.empty() ? "" : join("\nLeft out: ", note, "\n"));
}

Comparison compare(detail::FunctionRef<void(Trial&)> function, const CompareOptions& options) {
  if (options.repeats < 1) {
    detail::fail("compare: repeats is ", options.repeats, "; it must be at least 1");
  }
  Comparison comparison;
  std::vector<detail::Sample> reference;
  for (const ExecutionSpace& exec : choose_spaces(options.backends, comparison.note)) {
    BackendReport report;
    report.backend = exec.name();
    std::vector<double> seconds;
    std::vector<double> transfer_seconds;
    for (int call = -1; call < options.repeats; ++call) {
      const detail::TrialRun run(exec, function);
      if (reference.empty()) reference = run.outputs;
      if (reference.empty()) {
        detail::fail(
            "compare: the function names nothing to compare; use the Trial's output, updated or result");
      }
      const detail::DefaultFloatMode mode;
      if (report.differing == 0) find_differences(reference, run.outputs, report);
      if (call < 0) continue;
      seconds.push_back(run.seconds);
      transfer_seconds.push_back(run.transfer_seconds);
    }
    report.seconds = median(seconds);
    report.transfer_seconds = median(transfer_seconds);
    comparison.backends.push_back(std::move(report));
  }
  return comparison;
}

}  // namespace yoke
