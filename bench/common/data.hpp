#pragma once

// Makes and checks the benchmarks' data where it lies, so that large cases need no transfers.

#include <cstddef>
#include <cstdint>

#include "yoke/yoke.hpp"

namespace yoke::bench {

/// Fills with values in (−1, 1) that use the whole significand. The same seed gives the same values
/// on every backend.
template <class T>
void fill_random(const ExecutionSpace& exec, View<T> values, std::uint64_t seed);

/// Moves such values to between 0.5 and 1.5.
template <class T>
void make_positive(const ExecutionSpace& exec, View<T> values);

/// A hash of aligned bytes. It always changes when one 4-byte word does.
std::uint64_t fingerprint(const ExecutionSpace& exec, View<const std::byte> bytes);

/// ‖a − b‖ / ‖b‖. Any NaN gives infinity.
template <class T>
double relative_difference(const ExecutionSpace& exec, View<const T> a, View<const T> b);

template <class T>
Array<double> widened(const ExecutionSpace& exec, View<const T> values);

}  // namespace yoke::bench
