#include "data.hpp"

#include <cmath>
#include <limits>

namespace yoke::bench {
namespace {

/// SplitMix64's output function, which is one to one.
YOKE_FUNCTION std::uint64_t scramble(std::uint64_t index) {
  std::uint64_t bits = index * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

}  // namespace

template <class T>
void fill_random(const ExecutionSpace& exec, View<T> values, std::uint64_t seed) {
  parallel_for(exec, "random", values.size(), YOKE_KERNEL((Index i) {
                 const auto bits = static_cast<std::int64_t>(scramble(((seed + 1) << 48) + i));
                 values(i) = static_cast<T>(static_cast<double>(bits) * 0x1p-63);
               }));
}

template <class T>
void make_positive(const ExecutionSpace& exec, View<T> values) {
  parallel_for(exec, "positive", values.size(),
               YOKE_KERNEL((Index i) { values(i) = 1 + values(i) / 2; }));
}

template void make_positive(const ExecutionSpace&, View<float>);
template void make_positive(const ExecutionSpace&, View<double>);

std::uint64_t fingerprint(const ExecutionSpace& exec, View<const std::byte> bytes) {
  const auto* words = reinterpret_cast<const std::uint32_t*>(bytes.data());
  const Index whole = bytes.size() / 4;
  return parallel_reduce(
      exec, "fingerprint", whole + bytes.size() % 4, Sum<std::uint64_t>{}, YOKE_KERNEL((Index i) {
        const std::uint32_t word =
            i < whole ? words[i] : static_cast<std::uint32_t>(bytes(3 * whole + i));
        return scramble((static_cast<std::uint64_t>(i) << 32) + word);
      }));
}

template <class T>
double relative_difference(const ExecutionSpace& exec, View<const T> a, View<const T> b) {
  const auto [error, norm] = parallel_reduce(
      exec, "difference", a.size(), Several(Sum<double>{}, Sum<double>{}), YOKE_KERNEL((Index i) {
        const auto expected = static_cast<double>(b(i));
        const double gap = static_cast<double>(a(i)) - expected;
        return Values{gap * gap, expected * expected};
      }));
  if (std::isnan(error)) return std::numeric_limits<double>::infinity();
  return error == 0 ? 0 : std::sqrt(error / norm);
}

template <class T>
Array<double> widened(const ExecutionSpace& exec, View<const T> values) {
  Array<double> wide(uninitialized, exec, values.extents());
  const View<double> to = wide.view();
  parallel_for(exec, "widen", values.size(), YOKE_KERNEL((Index i) { to(i) = values(i); }));
  return wide;
}

template void fill_random(const ExecutionSpace&, View<float>, std::uint64_t);
template void fill_random(const ExecutionSpace&, View<double>, std::uint64_t);
template double relative_difference(const ExecutionSpace&, View<const float>, View<const float>);
template double relative_difference(const ExecutionSpace&, View<const double>, View<const double>);
template void fill_random(const ExecutionSpace&, View<Float16>, std::uint64_t);
template void fill_random(const ExecutionSpace&, View<BFloat16>, std::uint64_t);
template double relative_difference(const ExecutionSpace&, View<const Float16>,
                                    View<const Float16>);
template double relative_difference(const ExecutionSpace&, View<const BFloat16>,
                                    View<const BFloat16>);
template Array<double> widened(const ExecutionSpace&, View<const float>);
template Array<double> widened(const ExecutionSpace&, View<const Float16>);
template Array<double> widened(const ExecutionSpace&, View<const BFloat16>);

}  // namespace yoke::bench
