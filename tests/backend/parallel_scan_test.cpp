#include <algorithm>
#include <numeric>

#include "support/support.hpp"

namespace test {
namespace {

using yoke::parallel_scan;
using yoke::Scan;
using yoke::Sum;

/// The documented order, level by level: the inclusive prefixes of `count` terms in pieces of
/// `piece`.
template <class T>
// NOLINTNEXTLINE(misc-no-recursion): four deep.
void nested_prefixes(T* values, Index count, Index piece = 131'072) {
  T before = 0;
  for (Index first = 0; first < count; first += piece) {
    const Index size = std::min(piece, count - first);
    if (piece > 1) nested_prefixes(values + first, size, piece / (piece > 4096 ? 32 : 16));
    for (Index i = first; i < first + size; ++i) values[i] = before + values[i];
    before = values[first + size - 1];
  }
}

template <class T>
void check_sums(const std::vector<T>& values) {
  const auto n = static_cast<Index>(values.size());
  INFO("n = ", n);
  std::vector<T> expected = values;
  nested_prefixes(expected.data(), n);
  const T total = n > 0 ? expected.back() : 0;

  Array<T> x = upload(values);
  Array<T> padded(space(), {n + 1});
  const auto y = yoke::slice(padded, yoke::between(0, n));
  CHECK(same(parallel_scan(space(), "scan", Scan::inclusive, Sum<T>{}, x, y), total));
  expected.push_back(0);
  CHECK(first_difference(download(padded), expected) == -1);

  Array<T, 0> queued(space(), {});
  yoke::fill(space(), 77, queued);
  parallel_scan(space(), "in place", Scan::exclusive, Sum<T>{}, x, x, queued);
  expected.insert(expected.begin(), 0);
  expected.resize(n);
  CHECK(first_difference(download(x), expected) == -1);
  CHECK(holds(queued, {total}));
}

TEST_CASE("a scan follows its documented order, and the exclusive one is the inclusive shifted") {
  Random random(1);
  for (const Index n :
       {0, 1, 15, 16, 17, 255, 256, 257, 4095, 4096, 4097, 8192, 131'072, 131'073, 1'300'001}) {
    check_sums(random.reals<float>(n));
    check_sums(random.reals<double>(n));
  }
  check_sums(std::vector<float>(5000, -0.0F));
}

TEST_CASE("a scan's prefixes are as wide as its values") {
  constexpr Index big = Index{1} << 40;
  Array<Index> x = upload<Index>({big, 1, 5});
  parallel_scan(space(), "wide", Scan::exclusive, Sum<Index>{}, x, x, yoke::no_total);
  CHECK(holds(x, {0, big, big + 1}));
}

TEST_CASE("a scan has the same bits every time" * doctest::test_suite("large")) {
  std::vector<float> expected = Random(2).reals<float>(10'000'000);
  Array<float> x = upload(expected);
  Array<float> y(space(), x.extents());
  nested_prefixes(expected.data(), x.size());
  for (int round = 0; round < 100; ++round) {
    parallel_scan(space(), "scan", Scan::inclusive, Sum<float>{}, x, y, yoke::no_total);
    REQUIRE(holds(y, expected));
  }
}

TEST_CASE("a scan past 32 bits" * doctest::test_suite("large")) {
  const Index n = (Index{1} << 32) + 5;
  Array<Index> wrong(space(), {1});
  const auto count = wrong.view();
  CHECK(parallel_scan(space(), "count", n, Scan::exclusive, Sum<Index>{},
                      YOKE_KERNEL((Index) { return 1; }), YOKE_KERNEL((Index i, Index before) {
                        if (before != i) yoke::atomic_add(count(0), 1);
                      })) == n);
  CHECK(holds(wrong, {0}));
}

std::vector<float> last_prefixes(const ExecutionSpace& exec, Index n) {
  constexpr Index kept = 10'000;
  Array<float> last(exec, {kept});
  const auto out = last.view();
  parallel_scan(exec, "long", n, Scan::inclusive, Sum<float>{},
                YOKE_KERNEL((Index i) { return 0.1F * static_cast<float>(i % 1021 - 509); }),
                YOKE_KERNEL((Index i, float prefix) {
                  if (i >= n - kept) out(i - (n - kept)) = prefix;
                }),
                yoke::no_total);
  return download(last, exec);
}

TEST_CASE("a scan keeps its order past 2^30 terms" * doctest::test_suite("large")) {
  const Index n = (Index{1} << 30) + 5000;
  CHECK(first_difference(last_prefixes(space(), n), last_prefixes(reference(), n)) == -1);
}

/// Products of matrices of integers that wrap around: exact, and not commutative.
template <class T, int Side>
struct Product {
  struct Value {
    T of[Side * Side];

    bool operator==(const Value&) const = default;
  };

  YOKE_FUNCTION static Value identity() {
    Value one{};
    for (int i = 0; i < Side * Side; i += Side + 1) one.of[i] = 1;
    return one;
  }

  YOKE_FUNCTION static Value combine(const Value& a, const Value& b) {
    Value c{};
    for (int i = 0; i < Side * Side; ++i) {
      for (int p = 0; p < Side; ++p) {
        c.of[i] = static_cast<T>(c.of[i] + a.of[i / Side * Side + p] * b.of[p * Side + i % Side]);
      }
    }
    return c;
  }
};

template <class T, int Side>
void check_products(Index n) {
  using Reducer = Product<T, Side>;
  Random random(3);
  std::vector<typename Reducer::Value> values(n, Reducer::identity());
  // Shears have an inverse, so a long product does not sink to zero.
  for (auto& value : values) {
    value.of[random.coin() ? 1 : Side] = static_cast<T>(random.integer(1, 9));
  }
  auto x = upload(values);
  parallel_scan(space(), "products", Scan::inclusive, Reducer{}, x, x);
  std::partial_sum(values.begin(), values.end(), values.begin(), Reducer::combine);
  CHECK(holds(x, values));
}

TEST_CASE("a scan's operator need not commute") {
  check_products<std::uint8_t, 2>(300'000);
  check_products<std::uint8_t, 3>(300'000);
}

TEST_CASE("a scan of kernels compacts a range") {
  Array<int> kept(space(), {10'000});
  const auto out = kept.view();
  const int count = parallel_scan(space(), "compact", yoke::Range<1>(-9000, 9000), Scan::exclusive,
                                  Sum<int>{}, YOKE_KERNEL((Index i) { return i % 3 == 0; }),
                                  YOKE_KERNEL((Index i, int place) {
                                    if (i % 3 == 0) out(place) = static_cast<int>(i);
                                  }));
  CHECK(count == 6000);
  std::vector<int> expected(10'000);
  for (int i = 0; i < 6000; ++i) expected[i] = 3 * i - 9000;
  CHECK(holds(kept, expected));
}

TEST_CASE("bad vectors are refused with the scan's label") {
  Array<float> x = upload<float>({1, 2, 3, 4});
  const auto scan = [&](Index from, Index to) {
    parallel_scan(space(), "offsets", Scan::inclusive, Sum<float>{},
                  yoke::slice(x, yoke::between(0, from)), yoke::slice(x, yoke::between(1, to)));
  };
  CHECK_ERROR("offsets: from has 1 element and to has 3", scan(1, 4));
  CHECK_ERROR("offsets: from and to overlap", scan(3, 4));
  CHECK(holds(x, {1, 2, 3, 4}));
}

/// The mean of bytes, or −1 of none.
struct MeanByte {
  using Signature = yoke::Reduces<std::uint8_t, float>;

  struct Value {
    int sum;
    int count;
  };

  YOKE_FUNCTION static Value identity() { return {0, 0}; }
  YOKE_FUNCTION static Value combine(Value a, Value b) {
    return {a.sum + b.sum, a.count + b.count};
  }
  YOKE_FUNCTION static void take(Value& value, std::uint8_t term) {
    value = {value.sum + term, value.count + 1};
  }
  YOKE_FUNCTION static float finish(Value total) {
    return total.count == 0 ? -1 : static_cast<float>(total.sum) / static_cast<float>(total.count);
  }
};

TEST_CASE("a scan takes its terms, and finishes each prefix and the total") {
  Random random(9);
  std::vector<std::uint8_t> bytes(10'000);
  std::vector<float> expected;
  MeanByte::Value so_far{0, 0};
  for (std::uint8_t& byte : bytes) {
    byte = static_cast<std::uint8_t>(random.integer(0, 255));
    expected.push_back(MeanByte::finish(so_far));
    MeanByte::take(so_far, byte);
  }
  Array<float> means(space(), {bytes.size()});
  CHECK(yoke::parallel_scan(space(), "means", yoke::Scan::exclusive, MeanByte{}, upload(bytes),
                            means) == MeanByte::finish(so_far));
  CHECK(holds(means, expected));
}

}  // namespace
}  // namespace test
