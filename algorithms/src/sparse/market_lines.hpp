#pragma once

// A Matrix Market file as lines of words, and words as numbers.

#include <array>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "yoke/core/message.hpp"

namespace yoke::detail {

class MarketLines {
 public:
  MarketLines(std::istream& text, std::string name);

  /// Moves to the next line that has a word. Returns false at the end of the text.
  bool next();

  /// The same, past comments.
  bool next_data();

  /// Those of this line. Only the first few can be had.
  int count() const { return count_; }
  std::string_view word(int i) const { return words_[i]; }

  /// The word as an error shows it: short, printable and in quotes.
  std::string quoted(int i) const;

  /// Each throws, naming `what`, unless the word is such a number.
  Index whole_number(int i, const char* what) const;
  template <Real T>
  T value(int i) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(name_, ", line ", larger(number_, Index{1}), ": ", parts...);
  }

 private:
  static constexpr int most_words = 5;

  bool read_line(std::string_view& line);
  void check_start(std::string_view start) const;

  std::istream& text_;
  std::string name_;
  std::vector<char> buffer_;
  std::string_view unread_;
  Index number_ = 0;
  std::array<std::string_view, most_words> words_;
  int count_ = 0;
};

}  // namespace yoke::detail
