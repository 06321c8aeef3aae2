// Rows that belong to no experiment: each case is a category, and each entrant a series.

#include <algorithm>
#include <cmath>
#include <set>

#include "sections.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::join;

std::string case_name(const Row& row) {
  std::string name = row.experiment.empty() ? row.op : join(row.experiment, ": ", row.op);
  if (!row.variant.empty()) name += " " + row.variant;
  if (row.parameter) name += " " + count_text(*row.parameter);
  if (row.math != "exact") name += " " + row.math;
  if (row.transposes != "NN") name += " " + row.transposes;
  if (row.beta != 0) name += join(" beta=", row.beta);
  return row.shape.empty() ? name : join(name, ", ", shape_text(row.shape));
}

/// Products are judged by their arithmetic, and the rest by their bytes.
bool counts_flops(const Row& row) { return row.op == "gemm" || row.op == "matmul"; }

/// One library with one thread count and one kind of memory, on one processor.
struct Entrant {
  const Processor* on;
  std::string name;
  std::size_t style;
  Rows rows;
};

void add_entrants(std::vector<Entrant>& entrants, const Processor& on, const Rows& rows) {
  std::set<std::optional<Index>> teams;
  std::set<std::string_view> libraries;
  for (const Row* row : rows) {
    teams.insert(row->threads);
    libraries.insert(row->library);
  }
  std::map<std::string, std::size_t> places;
  for (const Row* row : rows) {
    std::string name = on.name;
    if (teams.size() > 1 && row->threads)
      name += join(" with ", *row->threads, *row->threads == 1 ? " thread" : " threads");
    if (row->memory == "unified") name += " with unified memory";
    if (libraries.size() > 1 || row->library != "yoke") name += join(" (", row->library, ")");
    const auto [entry, is_new] = places.emplace(name, entrants.size());
    if (is_new) entrants.push_back({&on, name, places.size() - 1, {}});
    entrants[entry->second].rows.push_back(row);
  }
}

/// Holds each series against the first, over the cases that they share.
void add_findings(Figure& figure) {
  const Series& first = figure.series.front();
  std::map<double, double> base;
  for (const Mark& mark : first.marks) base[mark.x] = mark.y;
  for (const Series& series : figure.series) {
    double logs = 0;
    int shared = 0;
    int wins = 0;
    for (const Mark& mark : series.marks) {
      if (&series == &first || !base.contains(mark.x)) continue;
      logs += std::log(mark.y / base[mark.x]);
      wins += mark.y > base[mark.x] ? 1 : 0;
      ++shared;
    }
    if (shared == 0) continue;
    figure.findings.push_back(join(
        figure.title, ": the ", series.name, " is ", times_text(std::exp(logs / shared)),
        " as fast as the ", first.name,
        shared > 1 ? join(" in the geometric mean, and ahead in ", wins, " of ", shared, " cases")
                   : "",
        "."));
  }
  if (!figure.findings.empty()) return;
  for (const Series& series : figure.series) {
    const Mark& best = *std::max_element(series.marks.begin(), series.marks.end(),
                                         [](const Mark& a, const Mark& b) { return a.y < b.y; });
    figure.findings.push_back(join(figure.title, ": the ", series.name, " reaches ",
                                   value_text(best.y, figure.y), ", in ", best.label, "."));
  }
}

using Kind = std::pair<bool, std::string>;  // Whether it counts flops, and the type.
using Parts = std::vector<std::pair<const Entrant*, Rows>>;

Figure figure_of(const Kind& kind, const Parts& parts) {
  const bool flops = kind.first;
  Figure figure{
      join(flops ? "Matrix products" : "Memory-bound operations", " in ", kind.second),
      flops ? Axis{"Speed", "GFLOP/s", Scale::log10} : Axis{"Bandwidth", "GB/s", Scale::log10}};
  Categories categories(figure);
  const Measure place = [&](const Row& row) { return categories.number(case_name(row)); };
  const Measure rate = flops ? gflops_of : gbytes_of;
  const Measure moved = [&](const Row& row) {
    return rate(row) * row.seconds / row.seconds_with_transfers.value_or(NAN);
  };
  for (const auto& [entrant, rows] : parts) {
    const std::size_t colour = entrant->on->colour;
    add_series(figure, {entrant->name, colour, entrant->style, Draw::marks,
                        marks_of(figure, rows, place, rate)});
    add_series(figure, {entrant->name + " with transfers", colour, entrant->style + 1, Draw::marks,
                        marks_of(figure, rows, place, moved)});
  }
  if (!figure.series.empty()) add_findings(figure);
  return figure;
}

}  // namespace

Section operations_section(const Survey& survey, const std::vector<std::string>& known) {
  std::vector<Entrant> entrants;
  for (const Processor& on : survey.processors()) {
    Rows rows = on.rows;
    std::erase_if(rows, [&](const Row* row) {
      return std::find(known.begin(), known.end(), row->experiment) != known.end();
    });
    add_entrants(entrants, on, rows);
  }
  std::map<Kind, Parts> kinds;
  for (const Entrant& entrant : entrants) {
    for (const Row* row : entrant.rows) {
      Parts& parts = kinds[{counts_flops(*row), row->type}];
      if (parts.empty() || parts.back().first != &entrant) parts.emplace_back(&entrant, Rows{});
      parts.back().second.push_back(row);
    }
  }
  Section section{"operations",
                  "Operations",
                  "Each input counts as read once, and each output as written once. Files can be "
                  "compared only where they ran the same size.",
                  {},
                  true};
  for (const auto& [kind, parts] : kinds) section.figures.push_back(figure_of(kind, parts));
  return section;
}

}  // namespace yoke::bench
