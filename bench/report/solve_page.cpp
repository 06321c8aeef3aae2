#include "solve_page.hpp"

#include <cmath>
#include <sstream>

#include "markup.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

void write_pattern(std::ostream& out, const PatternPicture& pattern) {
  const Index side = pattern.side;
  out << "<figure class='card'>" << element("h3", "Pattern")
      << "<svg class='chart' role='img' aria-label='Where the matrix has entries' shape-rendering='crispEdges' viewBox='0 0 "
      << side << ' ' << side
      << "'><rect width='100%' height='100%' fill='#f3f3f3'/><path fill='#005a8e' d='";
  for (Index cell = 0; cell < side * side; ++cell) {
    if (pattern.filled[cell]) out << 'M' << cell % side << ' ' << cell / side << "h1v1h-1z";
  }
  out << "'/></svg><figcaption>"
      << element("p", detail::join("The matrix in ", side, " by ", side,
                                   " squares. A dark one holds an entry."))
      << "</figcaption></figure>\n";
}

Figure convergence_of(const SolveSummary& summary) {
  constexpr Index most_marks = 400;
  const auto count = static_cast<Index>(summary.history.size());
  const Index step = detail::ceil_div(count, most_marks);
  Series estimate{"The method's estimate", 0, 0, Draw::line, {{0, 1}}};
  for (Index i = 0; i < count; ++i) {
    const auto [iterations, residual] = summary.history[i];
    if ((i % step == 0 || i + 1 == count) && std::isnormal(residual)) {
      estimate.marks.push_back({static_cast<double>(iterations), residual});
    }
  }
  Figure figure{
      "Convergence", {"Relative residual", "", Scale::log10}, {"Iterations", ""}, {}, {estimate}};
  if (std::isnormal(summary.tolerance)) {
    figure.series.push_back(
        {"Tolerance",
         1,
         1,
         Draw::line,
         {{0, summary.tolerance}, {estimate.marks.back().x, summary.tolerance}}});
  }
  return figure;
}

}  // namespace

std::string solve_page_text(const SolveSummary& summary) {
  std::ostringstream out;
  start_page(out, "yoke solve", summary.file);
  for (const std::string& sentence : summary.sentences) out << element("p", sentence) << '\n';
  out << "<div class='scroll'><table>\n";
  for (const auto& row : summary.table) {
    out << "<tr>";
    for (const std::string& cell : row)
      out << element(&row == summary.table.data() ? "th" : "td", cell);
    out << "</tr>\n";
  }
  out << "</table></div>\n<div class='cards'>\n";
  write_pattern(out, summary.pattern);
  write_figure(out, convergence_of(summary));
  out << "</div>\n</body>\n</html>\n";
  return out.str();
}

}  // namespace yoke::bench
