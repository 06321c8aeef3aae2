// How speed follows the size, the threads and the arithmetic per byte.

#include <algorithm>
#include <cmath>

#include "sections.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::join;

const Mark& highest(const std::vector<Mark>& marks) {
  return *std::max_element(marks.begin(), marks.end(),
                           [](const Mark& a, const Mark& b) { return a.y < b.y; });
}

struct Sweep {
  const char* op;
  const char* title;
  bool is_product;

  std::string size_text(double size) const {
    return is_product ? "n = " + count_text(size) : count_text(size) + " elements";
  }
};

/// Completes "the GPU …": from which size it stays ahead. Empty if they share no size.
std::string race_text(const Sweep& sweep, const std::vector<Mark>& gpu,
                      const std::vector<Mark>& cpu, const std::string& rival) {
  std::map<double, double> to_beat;
  for (const Mark& mark : cpu) to_beat[mark.x] = mark.y;
  std::optional<double> first;
  std::optional<double> ahead_from;
  double last = 0;
  for (const Mark& mark : gpu) {
    const auto theirs = to_beat.find(mark.x);
    if (theirs == to_beat.end()) continue;
    first = first.value_or(mark.x);
    ahead_from =
        mark.y > theirs->second ? std::optional(ahead_from.value_or(mark.x)) : std::nullopt;
    last = mark.x;
  }
  if (!first) return "";
  if (!ahead_from) return join("is still behind ", rival, " at ", sweep.size_text(last));
  if (ahead_from == first)
    return join("is already ahead of ", rival, " at ", sweep.size_text(*first));
  return join("overtakes ", rival, " at ", sweep.size_text(*ahead_from));
}

Figure size_figure(const Survey& survey, const Sweep& sweep) {
  Figure figure{sweep.title,
                sweep.is_product ? Axis{"Speed", "GFLOP/s", Scale::log10}
                                 : Axis{"Bandwidth", "GB/s", Scale::log10},
                {sweep.is_product ? "Side n" : "Elements", "", Scale::log2}};
  const auto curve = [&](const Processor& on, bool with_transfers) {
    return marks_of(figure, on.select("size", sweep.op), side_of, [&](const Row& row) {
      const double rate = sweep.is_product ? row.gflops_per_s : row.gbytes_per_s;
      return with_transfers ? rate * row.seconds / row.seconds_with_transfers.value_or(NAN) : rate;
    });
  };
  std::vector<std::string> peaks;
  for (const Processor& on : survey.processors()) {
    const std::vector<Mark> alone = curve(on, false);
    const std::vector<Mark> moved = curve(on, true);
    if (alone.empty()) continue;
    add_series(figure, {on.name, on.colour, 0, Draw::line_and_marks, alone});
    add_series(figure, {on.name + " with transfers", on.colour, 1, Draw::line_and_marks, moved});
    const Mark& peak = highest(alone);
    peaks.push_back(join(sweep.title, ": the ", on.name, " peaks at ", value_text(peak.y, figure.y),
                         " with ", sweep.size_text(peak.x),
                         &peak == &alone.back()
                             ? ""
                             : join(", and runs at ", value_text(alone.back().y, figure.y),
                                    " with ", sweep.size_text(alone.back().x)),
                         "."));
    if (!on.is_gpu()) continue;
    for (const Processor* rival : survey.rivals_of(on)) {
      const std::vector<Mark> theirs = curve(*rival, false);
      const std::string race = race_text(sweep, alone, theirs, "the " + rival->name);
      const std::string fair_race = race_text(sweep, moved, theirs, "the " + rival->name);
      if (race.empty()) continue;
      figure.findings.push_back(
          join(sweep.title, ": the ", on.name, " ", race, ".",
               fair_race.empty() ? "" : " With transfers it " + fair_race + "."));
    }
  }
  if (figure.findings.empty()) figure.findings = peaks;
  return figure;
}

/// The ceiling, in GFLOP/s, over a row.
struct Roof {
  double gbytes_per_s;
  double gflops_per_s;

  double ridge() const { return gflops_per_s / gbytes_per_s; }
  double above(double intensity) const { return std::min(gflops_per_s, gbytes_per_s * intensity); }
  double share(const Row& row) const {
    return std::max(row.gbytes_per_s / gbytes_per_s, row.gflops_per_s / gflops_per_s);
  }
};

std::optional<Roof> roof_of(const Processor& on) {
  constexpr double least_rate = 1e-9;
  const Row* memory = on.find("roofline", "ceiling", variants::bandwidth);
  const Row* arithmetic = on.find("roofline", "ceiling", variants::arithmetic);
  if (memory == nullptr || arithmetic == nullptr || memory->gbytes_per_s < least_rate ||
      arithmetic->gflops_per_s < least_rate) {
    return std::nullopt;
  }
  return Roof{memory->gbytes_per_s, arithmetic->gflops_per_s};
}

}  // namespace

Section size_section(const Survey& survey) {
  return {
      "size",
      "Size",
      "A GPU needs some microseconds for any launch, in which a CPU finishes a small problem from "
      "its caches. With transfers, the inputs cross the bus from pageable memory and the result "
      "goes back, which pays only if there is much arithmetic for each byte.",
      {size_figure(survey, {"axpy", "SAXPY", false}),
       size_figure(survey, {"dot", "Dot product", false}),
       size_figure(survey, {"gemm", "DGEMM", true})},
      true};
}

Section threads_section(const Survey& survey) {
  Figure figure{"Speed-up over one thread", {"Speed-up", "×"}, {"Threads", ""}};
  const Measure threads_of = [](const Row& row) {
    return row.threads ? static_cast<double>(*row.threads) : NAN;
  };
  for (const Processor& on : survey.processors()) {
    std::vector<std::string> gains;
    double most = 0;
    std::size_t style = 0;
    for (const char* op : {"gemm", "stencil", "axpy"}) {
      const Rows rows = on.select("threads", op);
      const auto one =
          std::find_if(rows.begin(), rows.end(), [](auto* row) { return row->threads == 1; });
      ++style;
      if (one == rows.end()) continue;
      const auto marks = marks_of(figure, rows, threads_of,
                                  [&](const Row& row) { return (*one)->seconds / row.seconds; });
      if (marks.empty()) continue;
      add_series(figure, {join(op, " on the ", on.name), on.colour, style - 1, Draw::line_and_marks,
                          marks});
      most = marks.back().x;
      gains.push_back(join(times_text(marks.back().y), " for ", op));
    }
    if (gains.empty()) continue;
    figure.findings.push_back(most > 1 ? join("On the ", on.name, ", the gain from 1 thread to ",
                                              count_text(most), " is ", list_text(gains), ".")
                                       : join("The ", on.name, " had only one thread to use."));
  }
  return {"threads",
          "Threads",
          "Each core has arithmetic units of its own, but all share one way to memory. So a matrix "
          "product gains from every core, while a stream stops gaining once it fills that way.",
          {figure}};
}

Section roofline_section(const Survey& survey) {
  Figure roofs{"Operations under the ceilings, in doubles",
               {"Speed", "GFLOP/s", Scale::log10},
               {"Arithmetic intensity", "FLOP per byte", Scale::log10}};
  Figure shares{"Share of the ceiling", {"Share", "%"}};
  Categories categories(shares);
  for (const Processor& on : survey.processors()) {
    const std::optional<Roof> roof = roof_of(on);
    if (!roof) continue;
    Rows rows = on.select("roofline", "");
    std::erase_if(rows, [](const Row* row) { return row->op == "ceiling"; });

    const auto points = marks_of(
        roofs, rows, [](const Row& row) { return row.gflops_per_s / row.gbytes_per_s; }, gflops_of);
    const double left = std::min(points.empty() ? 1 : points.front().x, roof->ridge()) / 1.5;
    const double right = std::max(points.empty() ? 1 : points.back().x, roof->ridge()) * 1.5;
    add_series(roofs, {"Ceiling of the " + on.name,
                       on.colour,
                       0,
                       Draw::line,
                       {{left, roof->above(left)},
                        {roof->ridge(), roof->gflops_per_s},
                        {right, roof->gflops_per_s}}});
    add_series(roofs, {on.name, on.colour, 0, Draw::marks, points});
    const auto starved = std::count_if(rows.begin(), rows.end(), [&](const Row* row) {
      return row->gflops_per_s < row->gbytes_per_s * roof->ridge();
    });
    roofs.findings.push_back(join("The ", on.name, " reaches ", amount_text(roof->gbytes_per_s),
                                  " GB/s and ", amount_text(roof->gflops_per_s),
                                  " GFLOP/s, so memory limits any work below ",
                                  amount_text(roof->ridge()), " FLOP per byte: ", starved, " of ",
                                  rows.size(), " operations."));

    auto reached = marks_of(
        shares, rows, [&](const Row& row) { return categories.number(row.op); },
        [&](const Row& row) { return 100 * roof->share(row); });
    if (reached.empty()) continue;
    add_series(shares, {on.name, on.colour, 0, Draw::marks, reached});
    std::sort(reached.begin(), reached.end(),
              [](const Mark& a, const Mark& b) { return a.y < b.y; });
    shares.findings.push_back(join("On the ", on.name, ", the median operation reaches ",
                                   value_text(reached[reached.size() / 2].y, shares.y),
                                   " of its ceiling. The lowest is ", reached[0].label, ", at ",
                                   value_text(reached[0].y, shares.y), "."));
  }
  return {"roofline",
          "Roofline",
          "The ceilings come from loops that only move data, or only multiply. Under the slope an "
          "operation waits for memory, and under the flat for arithmetic. On a machine that others "
          "share, an operation can meet a better moment than those loops did.",
          {roofs, shares}};
}

}  // namespace yoke::bench
