#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace yoke::detail {

/// Columns of text, in groups that may have a title above them.
class Table {
 public:
  enum class Align { left, right };

  void add_group(std::string title, const std::vector<std::string>& headings, Align align);
  void add_row(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  std::string text() const;

 private:
  struct Group {
    std::string title;
    std::size_t first;
    std::size_t count;
    Align align;
  };

  std::vector<Group> groups_;
  std::vector<std::vector<std::string>> rows_{1};  // The headings come first.
};

/// At least three significant digits and no exponent: "0.0123", "12.3", "4321".
std::string number_text(double value);

/// "12.3 us", "4.56 ms" or "1.20 s".
std::string seconds_text(double seconds);

/// "87%".
std::string percent_text(double fraction);

}  // namespace yoke::detail
