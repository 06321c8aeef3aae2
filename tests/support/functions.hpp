#pragma once

// yoke::math's functions as a list, and arguments that try them hard.

#include <bit>

#include "support.hpp"

namespace test {

/// A function of one argument ignores y.
template <class T>
struct MathFunction {
  std::string name;
  bool takes_two;
  T (*on_host)(T x, T y);
  void (*in_kernel)(const ExecutionSpace& exec, View<const T> x, View<const T> y, View<T> result);
};

template <class T>
std::vector<MathFunction<T>> math_functions();

template <class T>
struct Arguments {
  std::vector<T> x;
  std::vector<T> y;
};

/// Every pair of special values, and then `count` seeded pairs: any bits, ordinary sizes, and the
/// neighbourhoods of 1, of multiples of π/2 and ln 2 / 2, and of overflow.
template <class T>
Arguments<T> hard_arguments(Index count, std::uint64_t seed);

template <class T>
std::vector<T> results_of(const MathFunction<T>& function, const Arguments<T>& arguments) {
  const auto x = upload(arguments.x);
  const auto y = upload(arguments.y);
  Array<T> results(space(), x.extents());
  function.in_kernel(space(), x.view(), y.view(), results.view());
  return download(results);
}

/// Sets `x` to the floats whose bits count up from `first`.
void count_floats(const ExecutionSpace& exec, std::uint32_t first, View<float> x);

/// It depends on every bit but those of NaNs.
std::uint64_t hash_floats(const ExecutionSpace& exec, View<const float> x);

}  // namespace test
