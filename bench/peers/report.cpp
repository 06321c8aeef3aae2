#include "report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <sstream>

#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {
namespace {

using detail::join;
using detail::number_text;
using detail::seconds_text;
using detail::Table;

double ratio(const Entry& ours, const Entry& theirs) {
  return theirs.result.timing.seconds / ours.result.timing.seconds;
}

std::string error_text(double error) {
  std::ostringstream text;
  text.precision(1);
  text << std::scientific << error;
  return text.str();
}

std::string verdict(const Entry& ours, const Entry* theirs) {
  if (ours.result.same_bits == false) return "yoke's bits DIFFER from the reference";
  if (!ours.right()) return join("yoke is WRONG by ", ours.result.error.value_or(0));
  if (theirs != nullptr && !theirs->difference) return "yoke's are right";
  if (theirs != nullptr && !theirs->right())
    return join("DIFFER by ", theirs->difference.value_or(0));
  if (!ours.result.error) return theirs != nullptr ? "agree" : "";
  const std::string error = "error " + error_text(*ours.result.error);
  return theirs != nullptr ? error + ", peer's " + error_text(theirs->result.error.value()) : error;
}

void add_rows(Table& table, const Contest& contest) {
  const Entry& first = contest.entries.front();
  const Result& ours = first.result;
  std::string of_pins;
  if (contest.exec.kind() == BackendKind::cuda && !ours.what.operation->family->counts_flops) {
    of_pins = detail::percent_text(ours.bytes / ours.timing.seconds /
                                   gpu_of({contest.exec}).value().bytes_per_second);
  }
  const auto add = [&](std::initializer_list<std::string> rest) {
    std::vector<std::string> row{ours.what.title(),
                                 to_string(ours.what.type),
                                 shape_text(ours.what.shape),
                                 contest.exec.name(),
                                 seconds_text(ours.timing.seconds),
                                 ours.rate_text(),
                                 of_pins};
    row.insert(row.end(), rest);
    table.add_row(std::move(row));
  };
  if (contest.entries.size() == 1) add({"none", "", "", "", verdict(first, nullptr)});
  for (std::size_t i = 1; i < contest.entries.size(); ++i) {
    const Entry& theirs = contest.entries[i];
    add({theirs.result.library, seconds_text(theirs.result.timing.seconds),
         theirs.result.rate_text(), number_text(ratio(first, theirs)), verdict(first, &theirs)});
  }
}

/// yoke against each peer, and against whichever is fastest where there are several.
std::string summary(const std::vector<Contest>& contests) {
  std::map<std::array<std::string, 4>, std::vector<double>> groups;
  for (const auto& [exec, entries, group] : contests) {
    if (group.empty()) continue;
    const Entry& ours = entries.front();
    const std::string type = to_string(ours.result.what.type);
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < entries.size(); ++i) {
      groups[{group, exec.name(), type, entries[i].result.library}].push_back(
          ratio(ours, entries[i]));
      least = std::min(least, ratio(ours, entries[i]));
    }
    if (entries.size() > 2) groups[{group, exec.name(), type, "the fastest"}].push_back(least);
  }
  if (groups.empty()) return "";

  Table table;
  table.add_group("", {"list", "space", "type", "peer"}, Table::Align::left);
  table.add_group("yoke/peer", {"cases", "geometric mean", "lowest"}, Table::Align::right);
  for (const auto& [names, ratios] : groups) {
    double logarithms = 0;
    for (const double one : ratios) logarithms += std::log(one);
    table.add_row({names[0], names[1], names[2], names[3], std::to_string(ratios.size()),
                   number_text(std::exp(logarithms / static_cast<double>(ratios.size()))),
                   number_text(*std::min_element(ratios.begin(), ratios.end()))});
  }
  return "\n" + table.text();
}

}  // namespace

std::string report(const std::vector<Contest>& contests) {
  Table table;
  table.add_group("", {"op", "type", "shape", "space"}, Table::Align::left);
  table.add_group("yoke", {"time", "rate", "of pins"}, Table::Align::right);
  table.add_group("peer", {"name", "time", "rate"}, Table::Align::right);
  table.add_group("", {"yoke/peer", "results"}, Table::Align::right);
  for (const Contest& contest : contests) add_rows(table, contest);
  return table.text() + summary(contests);
}

}  // namespace yoke::bench
