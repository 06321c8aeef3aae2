#include "market_lines.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace yoke::detail {
namespace {

constexpr std::size_t most_line_bytes = std::size_t{1} << 20;

constexpr bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

/// Ctrl-Z ends a file from some old editors.
constexpr bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v' || letter == '\x1a';
}

/// Whether all of the word is a number. `std::from_chars` takes no plus sign.
template <class Number>
std::errc convert(std::string_view word, Number& number) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  const char* const end = word.data() + word.size();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it has the end too.
  const auto [stop, error] = std::from_chars(word.data(), end, number);
  return stop == end ? error : std::errc::invalid_argument;
}

}  // namespace

MarketLines::MarketLines(std::istream& text, std::string name)
    : text_(text), name_(std::move(name)), buffer_(most_line_bytes + 2) {}

/// A line ends with LF, CR LF or CR.
bool MarketLines::read_line(std::string_view& line) {
  for (;;) {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if(unread_, ends_line) - unread_.begin());
    if (length > most_line_bytes) {
      if (++number_ == 1) check_start(unread_);
      refuse("it is longer than the limit of ", bytes_text(most_line_bytes));
    }
    if (length + 2 <= unread_.size() || text_.eof()) {
      if (unread_.empty()) return false;
      line = unread_.substr(0, length);
      unread_.remove_prefix(length);
      unread_.remove_prefix(unread_.starts_with("\r\n") ? 2
                                                        : smaller(unread_.size(), std::size_t{1}));
      return true;
    }
    const std::size_t kept = unread_.size();
    if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
    text_.read(buffer_.data() + kept, static_cast<std::streamsize>(buffer_.size() - kept));
    if (text_.bad()) refuse("reading failed");
    unread_ = {buffer_.data(), kept + static_cast<std::size_t>(text_.gcount())};
  }
}

/// Names the kinds of file that people take for this one.
void MarketLines::check_start(std::string_view start) const {
  if (start.starts_with("\x1f\x8b")) refuse("the file is compressed; unpack it with gunzip or tar");
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    refuse("the file is in UTF-16; save it as UTF-8 or ASCII");
  }
  if (start.find('\0') != std::string_view::npos) {
    refuse("the file is not text in UTF-8 or ASCII; if it is an archive, unpack it");
  }
}

bool MarketLines::next() {
  std::string_view line;
  for (count_ = 0; count_ == 0;) {
    if (!read_line(line)) return false;
    if (++number_ == 1) {
      check_start(line);
      if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    }
    for (auto at = line.begin(); (at = std::find_if_not(at, line.end(), is_blank)) != line.end();) {
      const auto end = std::find_if(at, line.end(), is_blank);
      if (count_ > 0 && *at == '%') break;
      if (count_ < most_words) words_[count_] = {at, end};
      ++count_;
      at = end;
    }
  }
  return true;
}

bool MarketLines::next_data() {
  while (next()) {
    if (words_[0][0] != '%') return true;
  }
  return false;
}

std::string MarketLines::quoted(int i) const {
  constexpr std::size_t most_letters = 40;
  std::string shown(words_[i].substr(0, most_letters));
  std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return join("\"", shown, words_[i].size() > most_letters ? "...\"" : "\"");
}

Index MarketLines::whole_number(int i, const char* what) const {
  Index number = 0;
  const std::errc error = convert(words_[i], number);
  if (error == std::errc{}) return number;
  refuse(what, " is ", quoted(i),
         error == std::errc::result_out_of_range ? ", which is too large"
                                                 : ", which is not a whole number");
}

template <Real T>
T MarketLines::value(int i) const {
  T number = 0;
  if (convert(words_[i], number) == std::errc{}) return number;

  std::string word(words_[i]);
  std::ranges::replace_if(word, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  const std::errc error = convert(word, number);
  if (error == std::errc{}) return number;
  if (error != std::errc::result_out_of_range) {
    refuse("the value is ", quoted(i), ", which is not a number",
           word.find(',') != std::string::npos ? "; write a decimal point, and no commas" : "");
  }
  // One that is too small is rounded, as any other is.
  long double wide = 0;
  if (convert(word, wide) == std::errc{} && std::abs(wide) < 1) return static_cast<T>(wide);
  refuse("the value ", quoted(i), " is beyond the range of ",
         sizeof(T) == sizeof(float) ? "a float" : "a double");
}

#define YOKE_VALUE(T, ...) template T MarketLines::value(int) const;
YOKE_DETAIL_FOR_EACH_REAL(YOKE_VALUE)

}  // namespace yoke::detail
