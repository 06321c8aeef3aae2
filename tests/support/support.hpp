#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

#include "yoke/yoke.hpp"

namespace test {

using yoke::Array;
using yoke::ExecutionSpace;
using yoke::Index;
using yoke::Layout;
using yoke::MemorySpace;
using yoke::View;

/// The space under test.
const ExecutionSpace& space();
const ExecutionSpace& serial();

/// What results are compared with: `serial`, or `cpu` when `serial` itself is under test.
const ExecutionSpace& reference();

/// A real one, or `sim`.
inline bool on_gpu() { return space().memory_space() == MemorySpace::device; }
inline bool on_cuda() { return space().kind() == yoke::BackendKind::cuda; }

template <class T>
inline constexpr T nan = std::numeric_limits<T>::quiet_NaN();
template <class T>
inline constexpr T inf = std::numeric_limits<T>::infinity();

/// The same numbers from the same seed with any standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// From `least` to `most`, both included.
  Index integer(Index least, Index most) {
    return least + static_cast<Index>(next() % static_cast<std::uint64_t>(most - least + 1));
  }

  bool coin() { return next() % 2 == 0; }

  /// In (−1, 1), with a full significand.
  template <class T>
  T real() {
    return static_cast<T>(static_cast<double>(static_cast<std::int64_t>(next())) * 0x1p-63);
  }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[integer(0, static_cast<Index>(choices.size()) - 1)];
  }

  template <class T>
  std::vector<T> reals(Index count) {
    std::vector<T> values(count);
    for (T& value : values) value = real<T>();
    return values;
  }

 private:
  std::uint64_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    const std::uint64_t mixed = (state_ ^ (state_ >> 32)) * 0xd6e8feb86659fd93U;
    return mixed ^ (mixed >> 32);
  }

  std::uint64_t state_;
};

/// Equal bits, except that any NaN equals any other.
template <class T>
bool same(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  } else if constexpr (yoke::Half<T>) {
    return same<float>(a, b);
  } else {
    return a == b;
  }
}

/// The first index at which the bits differ, or -1.
template <class T>
Index first_difference(const std::vector<T>& a, const std::vector<T>& b) {
  for (std::size_t i = 0; i < a.size() || i < b.size(); ++i) {
    if (i == a.size() || i == b.size() || !same(a[i], b[i])) return static_cast<Index>(i);
  }
  return -1;
}

template <class T, int Rank>
Array<T, Rank> upload(const std::vector<T>& values, const yoke::Extents<Rank>& extents,
                      const ExecutionSpace& exec = space()) {
  Array<T, Rank> array(exec, extents);
  yoke::copy(exec, yoke::view<Rank>(values, extents), array);
  return array;
}

template <class T>
Array<T> upload(const std::vector<T>& values, const ExecutionSpace& exec = space()) {
  return upload<T, 1>(values, {values.size()}, exec);
}

/// The elements with the last subscript fastest.
template <yoke::ArrayOrView A>
std::vector<yoke::ElementOf<A>> download(const A& source, const ExecutionSpace& exec = space()) {
  std::vector<yoke::ElementOf<A>> values(source.size());
  yoke::copy(exec, source, yoke::view<A::rank>(values, source.extents()));
  return values;
}

template <yoke::ArrayOrView A>
bool holds(const A& source, const std::vector<yoke::ElementOf<A>>& expected) {
  return first_difference(download(source), expected) == -1;
}

/// The message of the yoke::Error that `call` throws.
template <class Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const yoke::Error& error) {
    return error.what();
  }
  return "no error";
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace test

/// Checks that a statement throws a yoke::Error whose message contains `part`.
#define CHECK_ERROR(part, ...)                                        \
  do {                                                                \
    const std::string message = test::error_of([&] { __VA_ARGS__; }); \
    CHECK_MESSAGE(test::contains(message, part), message);            \
  } while (false)
