#include "market_parser.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "market_lines.hpp"
#include "yoke/core/float_mode.hpp"

namespace yoke::detail {
namespace {

enum class Field : std::uint8_t { real, integer, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew };

struct MarketHeader {
  bool is_array;
  Field field;
  Symmetry symmetry;
  Index rows;
  Index columns;
  Index entries;  ///< Those that the file lists.

  int words_in_entry() const { return (is_array ? 0 : 2) + (field == Field::pattern ? 0 : 1); }
};

bool is_word(std::string_view word, std::string_view lower_case) {
  return std::ranges::equal(word, lower_case, [](char letter, char wanted) {
    return (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) == wanted;
  });
}

/// The number of the choice that word i is.
int choose(const MarketLines& lines, int i, const char* what,
           std::initializer_list<std::string_view> choices) {
  std::string list;
  for (const std::string_view& choice : choices) {
    if (is_word(lines.word(i), choice)) return static_cast<int>(&choice - choices.begin());
    list += join(list.empty() ? "" : &choice + 1 == choices.end() ? " or " : ", ", choice);
  }
  lines.refuse("the ", what, " is ", lines.quoted(i), "; it must be ", list);
}

MarketHeader read_banner(MarketLines& lines) {
  constexpr const char* example = "\"%%MatrixMarket matrix coordinate real general\"";
  if (!lines.next()) lines.refuse("the file is empty");
  // printf turns the two signs into one.
  if (!is_word(lines.word(0), "%%matrixmarket") && !is_word(lines.word(0), "%matrixmarket")) {
    lines.refuse("the file starts with ", lines.quoted(0), ", and not with a banner such as ",
                 example);
  }
  if (lines.count() != 5)
    lines.refuse("the banner has ", lines.count(), " words; it must have 5, as ", example, " does");
  if (is_word(lines.word(3), "complex") || is_word(lines.word(4), "hermitian")) {
    lines.refuse("the matrix is complex", is_word(lines.word(4), "hermitian") ? " (hermitian)" : "",
                 "; yoke reads only real, integer and pattern ones");
  }
  MarketHeader header{};
  choose(lines, 1, "object", {"matrix"});
  header.is_array = choose(lines, 2, "format", {"coordinate", "array"}) == 1;
  header.field =
      is_word(lines.word(3), "double")
          ? Field::real
          : static_cast<Field>(choose(lines, 3, "field", {"real", "integer", "pattern"}));
  header.symmetry = static_cast<Symmetry>(
      choose(lines, 4, "symmetry", {"general", "symmetric", "skew-symmetric"}));
  if (header.field == Field::pattern && (header.is_array || header.symmetry == Symmetry::skew)) {
    lines.refuse("a pattern has no values, so it cannot be ",
                 header.is_array ? "an array" : "skew-symmetric");
  }
  return header;
}

void read_sizes(MarketLines& lines, MarketHeader& header) {
  if (!lines.next_data()) lines.refuse("the file ends before its line of sizes");
  if (lines.count() != (header.is_array ? 2 : 3)) {
    lines.refuse("the line of sizes has ", lines.count(), " words; it must have ",
                 header.is_array ? "2: rows and columns" : "3: rows, columns and entries");
  }
  const auto size = [&](int i, const char* what, Index most) {
    const Index number = lines.whole_number(i, what);
    if (number < 0 || number > most)
      lines.refuse(what, " is ", number, "; it must be from 0 to ", most);
    return number;
  };
  const Index n = header.rows =
      size(0, "the count of rows", std::numeric_limits<std::int32_t>::max());
  header.columns = size(1, "the count of columns", std::numeric_limits<std::int32_t>::max());
  if (header.symmetry != Symmetry::general && n != header.columns) {
    lines.refuse("the matrix is ", n, "x", header.columns, ", but a ",
                 header.symmetry == Symmetry::skew ? "skew-" : "", "symmetric one must be square");
  }
  if (!header.is_array) {
    header.entries = size(2, "the count of entries", std::numeric_limits<Index>::max());
  } else if (header.symmetry == Symmetry::general) {
    header.entries = n * header.columns;
  } else {
    header.entries = n * (header.symmetry == Symmetry::skew ? n - 1 : n + 1) / 2;
  }
}

/// Keeps time and memory in proportion to the file.
void check_promise(const MarketLines& lines, const MarketHeader& header,
                   std::optional<Index> bytes) {
  if (bytes && header.entries > *bytes / (Index{2} * header.words_in_entry())) {
    lines.refuse("it promises ", header.entries, " entries, which the file's ", *bytes,
                 " bytes cannot hold; the file may be cut");
  }
  constexpr Index free_rows = Index{1} << 26;
  constexpr Index rows_per_entry = 16;
  if (ceil_div(header.rows - free_rows, rows_per_entry) > header.entries &&
      header.rows > free_rows) {
    lines.refuse("the matrix has ", header.rows, " rows and only ", header.entries,
                 " entries; the limit is ", free_rows, " rows, and ", rows_per_entry,
                 " more for each entry");
  }
}

struct Place {
  std::int32_t row;
  std::int32_t column;

  auto operator<=>(const Place&) const = default;
};

Place read_place(const MarketLines& lines, const MarketHeader& header) {
  const auto index = [&](int i, const char* what, Index extent, const char* plural) {
    const Index number = lines.whole_number(i, what);
    if (number < 1 || number > extent) {
      lines.refuse(what, " is ", number, ", but the matrix has ", extent, plural,
                   ", counted from 1");
    }
    return static_cast<std::int32_t>(number - 1);
  };
  return {index(0, "the row", header.rows, " rows"),
          index(1, "the column", header.columns, " columns")};
}

/// An array goes down each column, from the diagonal or from below it if it has a symmetry.
Place top_of_column(const MarketHeader& header, std::int32_t column) {
  if (header.symmetry == Symmetry::general) return {0, column};
  return {header.symmetry == Symmetry::skew ? column + 1 : column, column};
}

template <class T>
T read_value(const MarketLines& lines, const MarketHeader& header) {
  if (header.field == Field::pattern) return 1;
  const int last = lines.count() - 1;
  const T value = lines.value<T>(last);
  if (header.field == Field::integer && value != std::trunc(value)) {
    lines.refuse("the value is ", lines.quoted(last), ", but the banner says integer");
  }
  return value;
}

/// Either triangle may hold an entry. If both do, nobody knows whether to add them.
template <class T>
void refuse_both_triangles(const Triplets<T>& listed, const std::string& name) {
  const std::size_t count = listed.values.size();
  const auto place = [&](std::size_t i) { return Place{listed.row_of[i], listed.column_of[i]}; };
  std::vector<Place> upper;
  for (std::size_t i = 0; i < count; ++i) {
    if (place(i).row < place(i).column) upper.push_back(place(i));
  }
  std::ranges::sort(upper);
  for (std::size_t i = 0; i < count && !upper.empty(); ++i) {
    const auto [row, column] = place(i);
    if (row > column && std::ranges::binary_search(upper, Place{column, row})) {
      fail(
          name, ": it lists both (", row + 1, ", ", column + 1, ") and (", column + 1, ", ",
          row + 1,
          "), though its banner says that one mirrors the other; drop one triangle, or write \"general\"");
    }
  }
}

template <class T>
void append(Triplets<T>& triplets, Place place, T value) {
  triplets.row_of.push_back(place.row);
  triplets.column_of.push_back(place.column);
  triplets.values.push_back(value);
}

}  // namespace

template <Real T>
Triplets<T> parse_matrix_market(std::istream& text, std::optional<Index> bytes,
                                const std::string& name) {
  const DefaultFloatMode mode;
  MarketLines lines(text, name);
  MarketHeader header = read_banner(lines);
  read_sizes(lines, header);
  check_promise(lines, header, bytes);

  const bool mirrors = header.symmetry != Symmetry::general;
  Triplets<T> result{header.rows, header.columns, {}, {}, {}};
  const auto room = static_cast<std::size_t>(bytes ? header.entries * (mirrors ? 2 : 1) : 0);
  result.row_of.reserve(room);
  result.column_of.reserve(room);
  result.values.reserve(room);

  Place next = top_of_column(header, 0);
  for (Index entry = 0; entry < header.entries; ++entry) {
    if (!lines.next_data()) {
      lines.refuse("the file ends after ", entry, " of its ", header.entries,
                   " entries; it may be cut");
    }
    if (lines.count() != header.words_in_entry()) {
      lines.refuse("an entry must have ",
                   header.is_array                  ? "one value"
                   : header.field == Field::pattern ? "a row and a column"
                                                    : "a row, a column and a value",
                   ", but this has ", lines.count(), lines.count() == 1 ? " word" : " words");
    }
    const Place place = header.is_array ? next : read_place(lines, header);
    const T value = read_value<T>(lines, header);
    if (header.symmetry == Symmetry::skew && place.row == place.column && value != 0) {
      lines.refuse("the value is on the diagonal, where a skew-symmetric matrix has only zeros");
    }
    append(result, place, value);
    if (header.is_array && ++next.row == header.rows) next = top_of_column(header, next.column + 1);
  }
  if (lines.next_data())
    lines.refuse("there are more than the ", header.entries,
                 " entries that the line of sizes gives");

  if (!mirrors) return result;
  refuse_both_triangles(result, name);
  for (Index i = 0; i < header.entries; ++i) {
    if (result.row_of[i] == result.column_of[i]) continue;
    append(result, {result.column_of[i], result.row_of[i]},
           header.symmetry == Symmetry::skew ? -result.values[i] : result.values[i]);
  }
  return result;
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(parse_matrix_market)

}  // namespace yoke::detail
