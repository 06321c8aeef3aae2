// What a kernel's body may call: conversions, slices, extremes, and the atomics that build lists
// and tables.

#include <algorithm>
#include <bit>
#include <numeric>

#include "support/support.hpp"

namespace test {
namespace {

using yoke::all;
using yoke::between;

template <class T>
void check_conversions() {
  // Each high half with these low ones meets every tie of both formats, and its neighbours.
  std::vector<float> wide;
  std::vector<T> narrow;
  for (std::uint32_t high = 0; high <= 0xffff; ++high) {
    for (std::uint32_t low = 0; low <= 0xffff; low += 0x1000) {
      for (const std::uint32_t off : {0U, 1U, 0xfffU}) {
        wide.push_back(std::bit_cast<float>(high << 16 | low | off));
        narrow.push_back(std::bit_cast<T>(static_cast<std::uint16_t>(high)));
      }
    }
  }
  const auto wide_array = upload(wide);
  const auto narrow_array = upload(narrow);
  Array<std::uint32_t, 2> found(space(), {2, wide_array.size()});
  const auto floats = wide_array.view();
  const auto halves = narrow_array.view();
  const auto out = found.view();
  yoke::parallel_for(space(), "convert", floats.size(), YOKE_KERNEL((Index i) {
                       out(0, i) = yoke::detail::same_bytes<std::uint16_t>(T(floats(i)));
                       out(1, i) = yoke::detail::same_bytes<std::uint32_t>(float{halves(i)});
                     }));
  std::vector<std::uint32_t> expected;
  expected.reserve(2 * wide.size());
  for (const float value : wide) expected.push_back(std::bit_cast<std::uint16_t>(T(value)));
  for (const T value : narrow) expected.push_back(std::bit_cast<std::uint32_t>(float{value}));
  CHECK(holds(found, expected));
}

TEST_CASE("a kernel converts 16-bit numbers as the host does, NaNs included") {
  check_conversions<yoke::Float16>();
  check_conversions<yoke::BFloat16>();
}

TEST_CASE("a kernel slices a view of rank 6, over a range of rank 5") {
  const yoke::Extents<6> extents(2, 3, 2, 4, 3, 21);
  std::vector<int> numbers(std::size_t{2} * 3 * 2 * 4 * 3 * 21);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto whole = upload<int, 6>(numbers, extents);
  Array<int, 5> picked(space(), {2, 3, 4, 2, 10});
  const auto u = whole.view();
  const auto out = picked.view();
  yoke::parallel_for(space(), "pick", yoke::Range(out.extents()),
                     YOKE_KERNEL((Index b, Index f, Index i, Index j, Index k) {
                       const auto patch = yoke::slice(u, b, f, 1, all, between(1, 3), all);
                       const auto plane = yoke::transposed(yoke::slice(patch, i, all, all));
                       int sum = 0;
                       YOKE_UNROLL for (int twice = 0; twice < 2; ++twice) {
                         sum += yoke::reversed(yoke::slice(plane, between(0, 20, 2), j))(k);
                       }
                       out(b, f, i, j, k) = sum;
                     }));
  std::vector<int> expected;
  for (int bf = 0; bf < 6; ++bf) {
    for (int ij = 0; ij < 8; ++ij) {
      for (int k = 18; k >= 0; k -= 2) {
        expected.push_back(2 * ((((bf * 2 + 1) * 4 + ij / 2) * 3 + 1 + ij % 2) * 21 + k));
      }
    }
  }
  CHECK(holds(picked, expected));
}

template <Layout L>
void check_empty_slice() {
  Array<double, 2, L> table(space(), {4, 3});
  Array<Index> sizes(space(), {5});
  const auto t = table.view();
  const auto size = sizes.view();
  yoke::parallel_for(space(), "tails", 5, YOKE_KERNEL((Index row) {
                       size(row) = yoke::slice(t, between(row, 4), all).size();
                     }));
  CHECK(holds(sizes, {12, 9, 6, 3, 0}));

  const auto none = yoke::slice(table, between(4, 4), all);
  CHECK(none.size() == 0);
  yoke::fill(space(), 1, none);
  yoke::copy(space(), none, yoke::slice(table, between(0, 0), all));
  CHECK(yoke::to_host(space(), none).size() == 0);
  CHECK(holds(table, std::vector<double>(12)));
}

TEST_CASE("a slice past the last row is empty, in a kernel too") {
  check_empty_slice<Layout::row_major>();
  check_empty_slice<Layout::column_major>();
}

/// IEEE 754's `minimum`, by its definition.
template <class T>
T least_of(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return nan<T>;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

template <class T>
void check_extremes() {
  const T values[] = {-nan<T>, -inf<T>, -2,    -T{0}, 0, std::numeric_limits<T>::denorm_min(),
                      2,       inf<T>,  nan<T>};
  std::vector<T> first, second, expected;
  for (const T a : values) {
    for (const T b : values) {
      first.push_back(a);
      second.push_back(b);
      expected.insert(expected.end(),
                      {least_of(a, b), -least_of(-a, -b), least_of(-least_of(-a, T{1}), b)});
    }
  }
  const auto firsts = upload(first), seconds = upload(second);
  Array<T, 2> results(space(), {first.size(), 3});
  const auto x = firsts.view(), y = seconds.view();
  const auto out = results.view();
  yoke::parallel_for(space(), "extremes", x.size(), YOKE_KERNEL((Index i) {
                       out(i, 0) = yoke::min(x(i), y(i));
                       out(i, 1) = yoke::max(x(i), y(i));
                       out(i, 2) = yoke::clamp(x(i), -1, y(i));
                     }));
  const std::vector<T> found = download(results);
  CHECK(first_difference(found, expected) == -1);
  const auto bits = [](T value) { return yoke::detail::same_bytes<yoke::detail::Bits<T>>(value); };
  for (const T value : found) {
    if (std::isnan(value)) CHECK(bits(value) == bits(yoke::max(-nan<T>, T{1})));
  }
}

TEST_CASE("min, max and clamp order the zeros, and give one NaN") {
  check_extremes<float>();
  check_extremes<double>();
  CHECK(yoke::min(-3, Index{2}) == -3);
  CHECK(yoke::max(3U, std::size_t{2}) == 3);
  CHECK(yoke::clamp(7, 0, 2.5) == 2.5);
}

template <class T>
void check_bit_atomics() {
  constexpr Index n = 10'000, width = 8 * sizeof(T);
  constexpr T ones = ~T{0};
  Array<T> cells = upload<T>({ones, 0, 0, 3 * n, 0, 0});
  const auto cell = cells.view();
  yoke::parallel_for(space(), "bits", n, YOKE_KERNEL((Index i) {
                       const auto bit = static_cast<T>(std::uint64_t{1} << i % width);
                       // One point finds each bit as it was.
                       if ((yoke::atomic_and(cell(0), ~bit) & bit) != 0)
                         yoke::atomic_add(cell(4), 1);
                       if ((yoke::atomic_or(cell(1), bit) & bit) == 0) yoke::atomic_add(cell(5), 1);
                       yoke::atomic_xor(cell(2), static_cast<T>(i + 1));
                       yoke::atomic_sub(cell(3), 2);
                     }));
  // The xor of 1 to a multiple of 4 is that multiple.
  CHECK(holds(cells, {0, ones, n, n, width, width}));
}

TEST_CASE("atomics subtract, and set, clear and flip bits") {
  check_bit_atomics<int>();
  check_bit_atomics<std::uint64_t>();
  Array<double> total(space(), {1});
  const auto t = total.view();
  yoke::parallel_for(space(), "take", 1000, YOKE_KERNEL((Index) { yoke::atomic_sub(t(0), 0.5); }));
  CHECK(holds(total, {-500}));
}

TEST_CASE("atomics fill lock-free lists, whose nodes other points read") {
  constexpr int n = 20'000, lists = 50;
  Array<int> heads(space(), {lists}), depths(space(), {n + 1});
  const auto head = heads.view(), depth = depths.view();
  yoke::parallel_for(space(), "push", yoke::Range<1>(1, n + 1), YOKE_KERNEL((int node) {
                       int& top = head(node % lists);
                       for (int below = yoke::atomic_load(top);;) {
                         yoke::atomic_fence();
                         yoke::atomic_store(depth(node), yoke::atomic_load(depth(below)) + 1);
                         yoke::atomic_fence();
                         const int found = yoke::atomic_compare_exchange(top, below, node);
                         if (found == below) break;
                         below = found;
                       }
                     }));
  std::vector<int> found = download(depths), expected{0};
  for (int node = 0; node < n; ++node) expected.push_back(node / lists + 1);
  std::sort(found.begin(), found.end());
  CHECK(first_difference(found, expected) == -1);
}

}  // namespace
}  // namespace test
