#include "survey.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::bench {
namespace {

std::string kind_name(const std::string& backend) {
  if (backend == "cpu") return "CPU";
  if (backend == "cuda") return "GPU";
  if (backend == "sim") return "pretend GPU";
  return shortened(backend, 40) + " backend";
}

bool can_show(const Axis& axis, double value) {
  return value < 1 / least_shown && value >= (axis.scale == Scale::linear ? 0 : least_shown);
}

}  // namespace

Rows Processor::select(std::string_view experiment, std::string_view op,
                       std::string_view variant) const {
  Rows found;
  std::copy_if(rows.begin(), rows.end(), std::back_inserter(found), [&](const Row* row) {
    return row->experiment == experiment && (op.empty() || row->op == op) &&
           (variant.empty() || row->variant == variant);
  });
  return found;
}

const Row* Processor::find(std::string_view experiment, std::string_view op,
                           std::string_view variant) const {
  const Rows found = select(experiment, op, variant);
  return found.empty() ? nullptr : found.front();
}

Survey::Survey(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    std::map<std::string_view, std::size_t> places;
    for (const Row& row : run.rows) {
      const auto [entry, is_new] = places.emplace(row.backend, processors_.size());
      if (is_new) {
        const std::string name =
            kind_name(row.backend) + (runs.size() > 1 ? " of " + run.name : "");
        processors_.push_back({&run, row.backend, name, processors_.size(), {}});
      }
      processors_[entry->second].rows.push_back(&row);
    }
  }
}

std::vector<const Processor*> Survey::rivals_of(const Processor& gpu) const {
  std::vector<const Processor*> rivals;
  for (const Processor& cpu : processors_) {
    if (cpu.backend != "cpu") continue;
    const bool alone = std::none_of(processors_.begin(), processors_.end(), [&](const auto& other) {
      return other.run == cpu.run && other.is_gpu();
    });
    if (cpu.run == gpu.run || alone) rivals.push_back(&cpu);
  }
  return rivals;
}

double parameter_of(const Row& row) { return row.parameter.value_or(NAN); }
double side_of(const Row& row) {
  return row.shape.empty() ? NAN : static_cast<double>(row.shape[0]);
}
double gbytes_of(const Row& row) { return row.gbytes_per_s; }
double gflops_of(const Row& row) { return row.gflops_per_s; }

std::vector<Mark> marks_of(const Figure& figure, const Rows& rows, const Measure& x,
                           const Measure& y) {
  std::vector<Mark> marks;
  for (const Row* row : rows) {
    const double value = y(*row);
    if (!can_show(figure.y, value)) continue;  // Before `x`, which may make a category.
    const double place = x(*row);
    if (can_show(figure.x, place)) marks.push_back({place, value, row->op});
  }
  std::stable_sort(marks.begin(), marks.end(),
                   [](const auto& a, const auto& b) { return a.x < b.x; });
  return marks;
}

void add_series(Figure& figure, Series series) {
  if (!series.marks.empty()) figure.series.push_back(std::move(series));
}

void add_variants(Figure& figure, const Survey& survey,
                  const std::function<Rows(const Processor&)>& select, const Measure& y) {
  Categories categories(figure);
  const Measure x = [&](const Row& row) { return categories.number(row.variant); };
  for (const Processor& on : survey.processors()) {
    add_series(figure, {on.name, on.colour, 0, Draw::marks, marks_of(figure, select(on), x, y)});
  }
}

double Categories::number(const std::string& name) {
  const auto [entry, is_new] = numbers_.emplace(name, static_cast<double>(names_.size()));
  if (is_new) names_.push_back(name);
  return entry->second;
}

}  // namespace yoke::bench
