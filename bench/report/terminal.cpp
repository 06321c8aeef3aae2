#include "terminal.hpp"

#include <map>

#include "words.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {

std::string terminal_text(const Figure& figure) {
  std::vector<std::string> names;
  std::map<double, std::vector<std::string>> lines;
  // Points that are neither on a line nor in a category would each need a line of their own.
  bool scattered = false;
  for (const Series& series : figure.series) {
    scattered = scattered || (series.draw == Draw::marks && figure.categories.empty());
    for (const Mark& mark : series.marks) {
      lines[mark.x].resize(figure.series.size());
      lines[mark.x][names.size()] = amount_text(mark.y);
    }
    names.push_back(series.name);
  }
  detail::Table table;
  table.add_group("", {axis_text(figure.x)}, detail::Table::Align::left);
  table.add_group("", names, detail::Table::Align::right);
  for (auto& [x, cells] : lines) {
    cells.insert(cells.begin(), figure.categories.empty()
                                    ? count_text(x)
                                    : figure.categories.at(static_cast<std::size_t>(x)));
    table.add_row(cells);
  }

  std::string text =
      scattered ? "" : detail::join(figure.title, " (", axis_text(figure.y), ")\n", table.text());
  for (const std::string& finding : figure.findings) text += finding + "\n";
  return text;
}

}  // namespace yoke::bench
