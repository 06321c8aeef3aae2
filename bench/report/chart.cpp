// A chart is narrow enough to be read on a phone. Its legend is in the page, where text can wrap.

#include "chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "ruler.hpp"
#include "words.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::join;

constexpr double width = 420;
constexpr double letter_width = 7.7;  // A wide font's digit, at the style sheet's size.

/// Okabe and Ito's colours, which stay apart for the colour-blind, less their pale yellow.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                             "#56b4e9", "#e69f00", "#000000"};
constexpr std::array dashes{"none", "7 4", "2 3", "9 3 2 3", "1 6"};
constexpr std::array shapes{"m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
                            "m-3.3-3.3h6.6v6.6h-6.6z", "m0-4.6 4.2 7.6h-8.4z",
                            "m0-4.8 4.8 4.8-4.8 4.8-4.8-4.8z", "m0 4.6 4.2-7.6h-8.4z"};

struct Spot {
  double x;
  double y;
};

/// Collects elements. Texts are escaped here, and nowhere before.
class Canvas {
 public:
  Canvas() {
    out_.imbue(std::locale::classic());
    out_ << std::fixed << std::setprecision(1);
  }

  void rule(Spot from, Spot to, const char* kind) {
    out_ << "<path class='" << kind << "' d='M" << from.x << ' ' << from.y << 'L' << to.x << ' '
         << to.y << "'/>";
  }

  void text(Spot at, const char* kind, std::string_view words) {
    out_ << "<text class='" << kind << "' x='" << at.x << "' y='" << at.y << "'>" << escaped(words)
         << "</text>";
  }

  void line(const Series& series, const std::vector<Spot>& spots, const char* kind = "line") {
    out_ << "<polyline class='" << kind << "' stroke='" << colour_of(series)
         << "' stroke-dasharray='" << dashes.at(style_of(series)) << "' points='";
    for (const Spot& spot : spots) out_ << spot.x << ',' << spot.y << ' ';
    out_ << "'/>";
  }

  void shape(const Series& series, Spot at) {
    const bool hollow = style_of(series) % 2 == 1;
    out_ << "<path class='shape' stroke='" << colour_of(series) << "' fill='"
         << (hollow ? "#fff" : colour_of(series)) << "' d='M" << at.x << ' ' << at.y
         << shapes.at(style_of(series)) << "'/>";
  }

  /// Under the pointer it shows `value` at `readout` at once, and its series too as a tooltip.
  void mark(const Series& series, Spot at, const std::string& value, Spot readout) {
    out_ << "<g class='mark' tabindex='-1'><title>" << escaped(join(series.name, ": ", value))
         << "</title><circle class='target' r='8' cx='" << at.x << "' cy='" << at.y << "'/>";
    if (series.draw != Draw::line) shape(series, at);
    text(readout, "readout end", shortened(value, 44));
    out_ << "</g>\n";
  }

  std::string svg(const std::string& attributes) const {
    return join("<svg ", attributes, ">", out_.str(), "</svg>");
  }

 private:
  static const char* colour_of(const Series& series) {
    return colours.at(series.colour % colours.size());
  }

  /// When the colours run out, the shapes go on.
  static std::size_t style_of(const Series& series) {
    return (series.style + 2 * (series.colour / colours.size())) % shapes.size();
  }

  std::ostringstream out_;
};

Ruler ruler_for(const Figure& figure, Scale scale, double Mark::* value, double from, double to) {
  double least = HUGE_VAL;
  double most = 0;
  for (const Series& series : figure.series) {
    for (const Mark& mark : series.marks) {
      least = std::min(least, mark.*value);
      most = std::max(most, mark.*value);
    }
  }
  return {scale, least, most, from, to};
}

/// Empty for a fraction of a count.
std::string tick_text(double value, const Axis& axis, const Ruler& ruler) {
  if (axis.scale == Scale::log2) {
    return ruler.ticks().back() > 9999 ? join("2^", std::ilogb(value)) : count_text(value);
  }
  if (axis.scale == Scale::linear && axis.unit.empty() && value != std::floor(value)) return "";
  return value < 1000 ? count_text(value) : amount_text(value);
}

std::string scale_text(const Axis& axis) {
  return axis_text(axis) + (axis.scale == Scale::linear ? "" : " (log scale)");
}

/// Names the marks of series that have no line, wherever a name has room.
void draw_labels(Canvas& canvas, const Figure& figure, const Ruler& x, const Ruler& y) {
  constexpr std::size_t most_labelled = 400;
  std::vector<std::pair<Spot, std::string>> wanted;
  for (const Series& series : figure.series) {
    for (const Mark& mark : series.marks) {
      if (series.draw != Draw::marks || wanted.size() == most_labelled) continue;
      wanted.emplace_back(Spot{x.pixel(mark.x), y.pixel(mark.y)}, shortened(mark.label, 16));
    }
  }
  std::vector<std::pair<Spot, double>> taken;  // The middle of a box, and half its width.
  taken.reserve(2 * wanted.size());
  for (const auto& entry : wanted) taken.emplace_back(entry.first, 3);
  // From the right, where a roofline's marks stand apart. A name starts just right of its mark.
  std::stable_sort(wanted.begin(), wanted.end(),
                   [](const auto& a, const auto& b) { return a.first.x > b.first.x; });
  for (const auto& [spot, label] : wanted) {
    const double half = letter_width * static_cast<double>(label.size()) / 2;
    const bool fits = spot.x + 2 * half + 6 < width;
    const Spot middle = fits ? Spot{spot.x + half + 6, spot.y + 3} : Spot{spot.x, spot.y + 13};
    const bool blocked = std::any_of(taken.begin(), taken.end(), [&](const auto& box) {
      return std::abs(box.first.x - middle.x) < box.second + half &&
             std::abs(box.first.y - middle.y) < 11;
    });
    if (blocked || middle.x + half > width) continue;
    taken.emplace_back(middle, half);
    canvas.text({fits ? middle.x - half : middle.x, middle.y + 4}, fits ? "note" : "note middle",
                label);
  }
}

/// Returns the height.
double draw_lines(Canvas& canvas, const Figure& figure) {
  constexpr double left = 58;
  constexpr double right = width - 20;
  constexpr double top = 42;
  constexpr double bottom = 262;
  const Ruler x = ruler_for(figure, figure.x.scale, &Mark::x, left, right);
  const Ruler y = ruler_for(figure, figure.y.scale, &Mark::y, bottom, top);
  for (const double tick : y.ticks()) {
    canvas.rule({left, y.pixel(tick)}, {right, y.pixel(tick)}, "grid");
    canvas.text({left - 7, y.pixel(tick) + 4}, "tick end", tick_text(tick, figure.y, y));
  }
  for (const double tick : x.ticks()) {
    canvas.rule({x.pixel(tick), top}, {x.pixel(tick), bottom}, "grid");
    canvas.text({x.pixel(tick), bottom + 17}, "tick middle", tick_text(tick, figure.x, x));
  }
  canvas.rule({left, bottom}, {right, bottom}, "axis");
  canvas.text({2, 14}, "name", scale_text(figure.y));
  canvas.text({(left + right) / 2, bottom + 37}, "name middle", scale_text(figure.x));

  draw_labels(canvas, figure, x, y);
  for (const Series& series : figure.series) {
    std::vector<Spot> spots;
    spots.reserve(series.marks.size());
    for (const Mark& mark : series.marks) spots.push_back({x.pixel(mark.x), y.pixel(mark.y)});
    if (series.draw != Draw::marks) canvas.line(series, spots);
    for (std::size_t i = 0; i < spots.size(); ++i) {
      const Mark& mark = series.marks[i];
      canvas.mark(series, spots[i],
                  join(series.draw == Draw::marks ? mark.label + ", " : "",
                       value_text(mark.y, figure.y), " at ", value_text(mark.x, figure.x)),
                  {right, top - 9});
    }
  }
  return bottom + 44;
}

/// Each mark has a line of its own, with its value. Short categories stand to the left of their
/// marks, and long ones above. Returns the height.
double draw_categories(Canvas& canvas, const Figure& figure) {
  constexpr std::size_t most_beside = 16;
  constexpr double line_height = 15;
  constexpr double top = 42;
  constexpr double right = width - 56;
  std::size_t longest = 0;
  for (const std::string& category : figure.categories)
    longest = std::max(longest, category.size());
  const bool beside = longest <= most_beside;
  const double left = beside ? 14 + letter_width * static_cast<double>(longest) : 16;
  const double heading = beside ? 6 : 24;
  const Ruler ruler = ruler_for(figure, figure.y.scale, &Mark::y, left, right);

  std::vector<std::vector<std::pair<const Series*, double>>> groups(figure.categories.size());
  double bottom = top + heading * static_cast<double>(groups.size());
  for (const Series& series : figure.series) {
    for (const Mark& mark : series.marks) {
      groups.at(static_cast<std::size_t>(mark.x)).emplace_back(&series, mark.y);
      bottom += line_height;
    }
  }
  canvas.text({2, 14}, "name", scale_text(figure.y));
  for (const double tick : ruler.ticks()) {
    canvas.rule({ruler.pixel(tick), top}, {ruler.pixel(tick), bottom}, "grid");
    canvas.text({ruler.pixel(tick), top - 6}, "tick middle", tick_text(tick, figure.y, ruler));
  }

  double level = top;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    level += heading;
    canvas.text(beside ? Spot{left - 8, level + 10} : Spot{left + 3, level - 5},
                beside ? "category end" : "category", shortened(figure.categories[i], 56));
    for (const auto& [series, value] : groups[i]) {
      const Spot spot{ruler.pixel(value), level + 6};
      canvas.line(*series, {{left, spot.y}, spot}, "stem");
      canvas.text({spot.x + 9, spot.y + 4}, "note",
                  figure.y.unit == "%" ? value_text(value, figure.y) : amount_text(value));
      canvas.mark(*series, spot, value_text(value, figure.y), {width - 2, 14});
      level += line_height;
    }
  }
  return bottom + 6;
}

}  // namespace

std::string chart_svg(const Figure& figure) {
  Canvas canvas;
  const double height =
      figure.categories.empty() ? draw_lines(canvas, figure) : draw_categories(canvas, figure);
  return canvas.svg(join("class='chart' viewBox='0 0 ", width, " ", std::llround(height),
                         "' role='img' aria-label='", escaped(figure.title), "'"));
}

std::string key_svg(const Series& series) {
  Canvas canvas;
  if (series.draw != Draw::marks) canvas.line(series, {{0, 6}, {30, 6}});
  if (series.draw != Draw::line) canvas.shape(series, {15, 6});
  return canvas.svg("class='key' viewBox='0 0 30 12' aria-hidden='true'");
}

}  // namespace yoke::bench
