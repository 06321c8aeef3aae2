#pragma once

// The two ways to take the `dot` of each row of a matrix with x, in the reduction tree's order.

#include <array>

#include <bit>

#include "../residency.hpp"
#include "yoke/backends/products.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

/// The lanes of the tree in bit-reversed order.
inline constexpr std::array<std::uint8_t, tree_lanes> reversed_lanes = [] {
  std::array<std::uint8_t, tree_lanes> table{};
  for (int lane = 0; lane < tree_lanes; ++lane) {
    for (int bit = 1; bit < tree_lanes; bit *= 2) {
      table[lane] = static_cast<std::uint8_t>(2 * table[lane] + lane / bit % 2);
    }
  }
  return table;
}();

/// The most rows that either takes. A column of them is two pages.
template <class T>
inline constexpr Index most_band_rows = 8192 / sizeof(T);

/// Each row is an ordinary dot.
template <class T>
void sum_by_rows(const Matrix<const T>& a, const T* x, T* sums, Residency residency);

/// The distance between two levels of `sum_by_columns`'s stack. The extra line keeps them in
/// different cache sets.
template <class T>
constexpr Index level_pitch(Index rows) {
  constexpr Index line = 64 / sizeof(T);
  return round_up(rows, line) + line;
}

template <class T>
constexpr Index column_stack_size(Index rows, Index columns) {
  const auto passes = static_cast<std::uint64_t>(ceil_div(columns, leaf_size) * tree_lanes);
  return static_cast<Index>(std::bit_width(passes)) * level_pitch<T>(rows);
}

/// For a matrix with dense columns. It leaves the sums at the start of `memory`, which is aligned.
template <class T>
void sum_by_columns(const Matrix<const T>& a, const T* x, T* memory);

}  // namespace yoke::detail::cpu::YOKE_ISA
