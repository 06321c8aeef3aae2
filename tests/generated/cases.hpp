#pragma once

// What the kernels of generate.py are made of.

#include <cstdint>
#include <vector>

#include "yoke/yoke.hpp"

namespace generated {

using yoke::Index;
using Sum = yoke::Sum<unsigned>;

template <int Rank, yoke::Layout L>
using Field = yoke::View<const unsigned, Rank, L>;

/// Random inputs, of more elements than any range has points.
struct Data {
  yoke::View<const unsigned> whole;
  yoke::View<const float> floats;
  yoke::View<const double> doubles;
  yoke::View<const int> order;

  template <int Rank, yoke::Layout L>
  Field<Rank, L> field(const yoke::Extents<Rank>& extents) const {
    return {whole.data(), extents, whole.memory_space()};
  }
};

enum class Pattern { each, reduce, scan, blocks };

struct Case {
  int number;
  Pattern pattern;
  Index points;
  void (*launch)(const yoke::ExecutionSpace&, const Data&, yoke::View<unsigned>);
  void (*plain)(const Data&, unsigned* terms);
};

std::vector<Case>& cases();

struct Registration {
  explicit Registration(const Case& added) { cases().push_back(added); }
};

/// The compiler cannot see through it, so it can neither inline the call nor vectorise its loop.
template <class Function>
Function* opaque(Function* function) {
  Function* volatile hidden = function;
  return hidden;
}

YOKE_FUNCTION inline unsigned bits(unsigned value) { return value; }
YOKE_FUNCTION inline unsigned bits(float value) {
  return yoke::detail::same_bytes<unsigned>(value);
}
YOKE_FUNCTION inline unsigned bits(double value) {
  const auto both = yoke::detail::same_bytes<std::uint64_t>(value);
  return static_cast<unsigned>(both ^ both >> 32);
}

template <class T>
struct Pair {
  T of[2];
  unsigned key;

  YOKE_FUNCTION T chosen() const { return of[key & 1U]; }
};

template <class T>
YOKE_FUNCTION Pair<T> swapped(Pair<T> pair) {
  Pair<T> result;
  result.of[pair.key & 1U] = pair.of[1];
  result.of[~pair.key & 1U] = pair.of[0];
  result.key = pair.key;
  return result;
}

template <class T>
YOKE_FUNCTION T by_table(T value, unsigned key) {
  T table[2];
  table[static_cast<int>(key) & 1] = value;
  table[~static_cast<int>(key) & 1] = value / 3;
  return table[1];
}

template <class T>
YOKE_FUNCTION T through_pointer(T value, unsigned key) {
  T first = value / 2;
  T second = value / 5;
  *((key & 2U) != 0 ? &first : &second) += value / 4;
  return first - second;
}

template <class T>
YOKE_FUNCTION __attribute__((noinline)) T kept_apart(T value, unsigned key) {
  return by_table(value, key >> 1);
}

}  // namespace generated
