#include "yoke/core/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t column_gap = 2;

void print_line(std::ostream& out, const std::string& line) {
  out << line.substr(0, line.find_last_not_of(" |") + 1) << '\n';
}

}  // namespace

void Table::add_group(std::string title, const std::vector<std::string>& headings, Align align) {
  groups_.push_back({std::move(title), rows_[0].size(), headings.size(), align});
  rows_[0].insert(rows_[0].end(), headings.begin(), headings.end());
}

std::string Table::text() const {
  std::ostringstream out;
  std::vector<std::size_t> widths(rows_[0].size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), row[i].size());
    }
  }

  std::string titles;
  std::string rule;
  for (const Group& group : groups_) {
    std::size_t width = column_gap * (group.count - 1);
    for (std::size_t i = 0; i < group.count; ++i) width += widths[group.first + i];
    const std::size_t needed = std::max(width, group.title.size());
    widths[group.first] += needed - width;
    titles += join(group.first > 0 ? " | " : "", group.title,
                   std::string(needed - group.title.size(), ' '));
    rule += join(group.first > 0 ? "-+-" : "", std::string(needed, '-'));
  }
  if (titles.find_first_not_of(" |") != std::string::npos) print_line(out, titles);

  for (const auto& row : rows_) {
    std::string line;
    for (const Group& group : groups_) {
      for (std::size_t i = group.first; i < group.first + group.count; ++i) {
        const std::string gap = i == 0             ? ""
                                : i == group.first ? " | "
                                                   : std::string(column_gap, ' ');
        line += join(gap, group.align == Align::left ? std::left : std::right,
                     std::setw(static_cast<int>(widths[i])), row.at(i));
      }
    }
    print_line(out, line);
    if (&row == &rows_.front()) print_line(out, rule);
  }
  return out.str();
}

std::string number_text(double value) {
  int decimals = 0;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): it scales a value, and counts in `decimals`.
  for (double shown = std::abs(value); shown > 0 && shown < 99.95; shown *= 10) ++decimals;
  return join(std::fixed, std::setprecision(decimals), value);
}

std::string seconds_text(double seconds) {
  if (seconds >= 1) return number_text(seconds) + " s";
  if (seconds >= 1e-3) return number_text(seconds * 1e3) + " ms";
  return number_text(seconds * 1e6) + " us";
}

std::string percent_text(double fraction) {
  if (fraction < 0.005) return "<1%";
  return join(std::lround(fraction * 100), "%");
}

}  // namespace yoke::detail
