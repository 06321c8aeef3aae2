#pragma once

// What a report says, apart from how it is shown. Every text here is plain, and not markup.

#include <cstddef>
#include <string>
#include <vector>

namespace yoke::bench {

enum class Scale { linear, log2, log10 };

struct Axis {
  std::string title;
  std::string unit;  ///< Empty for a count, whose title names it.
  Scale scale = Scale::linear;
};

struct Mark {
  double x;  ///< Or the number of a category.
  double y;
  std::string label = {};  // NOLINT(readability-redundant-member-init): g++ else warns.
};

enum class Draw { line_and_marks, line, marks };

struct Series {
  std::string name;
  std::size_t colour;     ///< Stands for one processor throughout a page.
  std::size_t style = 0;  ///< Tells one processor's series apart, by dashes and shapes.
  Draw draw = Draw::line_and_marks;
  std::vector<Mark> marks = {};  // NOLINT(readability-redundant-member-init): g++ else warns.
};

// NOLINTBEGIN(readability-redundant-member-init): g++ else warns when a list omits one.
struct Figure {
  std::string title;
  Axis y;
  Axis x = {};
  std::vector<std::string> categories = {};  ///< If there are any, they take the place of x.
  std::vector<Series> series = {};
  std::vector<std::string> findings = {};  ///< Sentences that are computed from the rows.
};

struct Section {
  std::string name;
  std::string title;
  std::string why;
  std::vector<Figure> figures = {};
  bool are_figures_alike = false;  ///< If not, the first is the main one, and speaks for all.
};
// NOLINTEND(readability-redundant-member-init)

}  // namespace yoke::bench
