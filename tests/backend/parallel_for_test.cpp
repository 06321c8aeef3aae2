#include <algorithm>
#include <cfenv>

#include "support/support.hpp"

namespace test {
namespace {

using yoke::Extents;
using yoke::Indices;
using yoke::Range;

/// Adds 1 to the cell of each point, so that a repeat shows as well as a gap.
template <int Rank>
struct CountVisits {
  View<int, Rank> visits;
  Indices<Rank> corner;

  template <class... Integers>
  YOKE_FUNCTION void operator()(Integers... indices) const {
    const Indices<Rank> at(indices...);
    Index cell = 0;
    for (int d = 0; d < Rank; ++d) cell += (at[d] - corner[d]) * visits.stride(d);
    visits.data()[cell] += 1;
  }
};

/// Checks that each point is visited once, and that a margin around the range is not.
template <int Rank, Layout L>
void check_visits(const Range<Rank, L>& range, Index margin = 1) {
  Indices<Rank> corner = range.begin();
  Extents<Rank> extents = corner;
  for (int d = 0; d < Rank; ++d) {
    corner[d] -= margin;
    extents[d] = std::max(range.end()[d] - range.begin()[d], Index{0}) + 2 * margin;
  }
  Array<int, Rank> visits(space(), extents);
  yoke::parallel_for(space(), "visit", range, CountVisits<Rank>{visits.view(), corner});

  std::vector<int> expected(visits.size(), 1);
  for (Index cell = 0; cell < visits.size() && margin > 0; ++cell) {
    for (int d = 0; d < Rank; ++d) {
      const Index i = cell / visits.view().stride(d) % extents[d];
      if (i < margin || i >= extents[d] - margin) expected[cell] = 0;
    }
  }
  REQUIRE(first_difference(download(visits), expected) == -1);
}

template <int Rank, Layout L = Layout::row_major>
void check_random_ranges(Index longest) {
  Random random(Rank);
  for (int round = 0; round < 40; ++round) {
    auto begin = Indices<Rank>::all(0);
    Indices<Rank> end = begin;
    auto block = Extents<Rank>::all(1);
    for (int d = 0; d < Rank; ++d) {
      begin[d] = random.pick<Index>({0, 1, -7, Index{1} << 32, -(Index{1} << 62)});
      end[d] = begin[d] +
               (random.integer(0, 3) == 0 ? random.integer(-1, 3) : random.integer(1, longest));
      block[d] = random.integer(1, Rank == 1 ? 1024 : 5);
    }
    INFO("rank ", Rank, ", round ", round);
    const Range<Rank, L> range(begin, end);
    check_visits(round % 3 == 0 ? range.with_block(block) : range);
  }
}

TEST_CASE("parallel_for visits each point once, for any rank, bounds and block") {
  check_random_ranges<1>(5000);
  check_random_ranges<2>(300);
  check_random_ranges<3>(45);
  check_random_ranges<4>(14);
  check_random_ranges<3, Layout::column_major>(45);
}

TEST_CASE("parallel_for on ranges of rank 6, and on those whose rows are short") {
  check_visits(Range<6>({1, 0, -1, 2, 0, 3}, {3, 3, 1, 5, 2, 20}));
  check_visits(Range<6>({2, 11, 2, 3, 1, 2}));
  check_visits(Range<6>({2, 3, 2, 3, 2, 3}).with_block({2, 1, 2, 2, 1, 3}));
  for (const Index row : {1, 2, 3, 7, 8, 12, 33}) {
    check_visits(Range<2>({-5, 1}, {4001, 1 + row}));
    check_visits(Range<3>({5, 131, row}));
    check_visits(Range<3>({1, 2, 3}, {700, 5, 3 + row}));
  }
  check_visits(Range<2>({800'001, 3}), 0);
}

TEST_CASE("parallel_for on ranges that fill a GPU, and whose planes take several bands") {
  check_visits(Range<1>(3, 2'300'001));
  check_visits(Range<3>({1, 1, 1}, {38, 251, 260}));
  check_visits(Range<3>({3, 2, 17'000}));
}

TEST_CASE("parallel_for up to the last Index") {
  constexpr Index last = std::numeric_limits<Index>::max();
  check_visits(Range<1>(last - 1000, last), 0);
  check_visits(Range<2>({last - 9, -last - 1}, {last, -last + 70}), 0);
}

TEST_CASE("a long axis may be in any place" * doctest::test_suite("large")) {
  constexpr Index n = (1 << 24) + 1;
  check_visits(Range<3>({n, 2, 2}), 0);
  check_visits(Range<3>({2, n, 2}), 0);
  check_visits(Range<3>({2, 2, n}), 0);
}

TEST_CASE("parallel_for past 32 bits, and past CUDA's most blocks" * doctest::test_suite("large")) {
  Array<Index> seen(space(), {2});
  const auto marks = seen.view();
  const Index n = (Index{1} << 32) + 5;
  // With one thread in a block, this takes three launches.
  yoke::parallel_for(space(), "mark", Range<1>(0, n).with_block({1}), YOKE_KERNEL((Index i) {
                       if (((i + 8) & 0x7fffffff) >= 16) return;
                       yoke::atomic_add(marks(0), 1);
                       yoke::atomic_add(marks(1), i);
                     }));
  // [0, 8), [2^31 − 8, 2^31 + 8) and [2^32 − 8, 2^32 + 5).
  CHECK(
      holds(seen, {8 + 16 + 13, 28 + (16 * (Index{1} << 31) - 8) + (13 * (Index{1} << 32) - 26)}));
}

TEST_CASE("a bad range is refused with the kernel's label") {
  const auto launch = [](const Range<2>& range) {
    yoke::parallel_for(space(), "advect", range, CountVisits<2>{{}, {0, 0}});
  };
  constexpr Index huge = Index{1} << 62;
  CHECK_ERROR("advect: 4294967296x4294967296 is 2^63 indices or more",
              launch(Range<2>({Index{1} << 32, Index{1} << 32})));
  CHECK_ERROR("advect: [-4611686018427387904, 4611686018427387904) is 2^63",
              launch({{0, -huge}, {1, huge}}));
  CHECK_ERROR("advect: the block is 33x32", launch(Range<2>({4, 4}).with_block({33, 32})));
  CHECK_ERROR("advect: the block is 0x8", launch(Range<2>({4, 4}).with_block({0, 8})));
  CHECK_NOTHROW(launch({{-huge, 5}, {huge, 5}}));  // It is empty.
}

YOKE_FUNCTION float mixture(float a, float b) {
  const float table[] = {a * b + a, a / b, std::sqrt(std::abs(a)) - b * b,
                         yoke::fma(a, b, std::max(a, b))};
  return table[(a > 0 ? 1 : 0) + (b > 0 ? 2 : 0)] * 1e-38F;  // Mostly subnormal.
}

std::vector<float> mixtures(const ExecutionSpace& exec, const std::vector<float>& values) {
  const Array<float> from = upload(values, exec);
  Array<float> to(exec, {values.size() - 1});
  const auto x = from.view();
  const auto y = to.view();
  yoke::parallel_for(exec, "mix", y.size(),
                     YOKE_KERNEL((Index i) { y(i) = mixture(x(i), x(i + 1)); }));
  return download(to, exec);
}

TEST_CASE("a kernel's arithmetic is IEEE and unfused, whatever the caller's rounding") {
  const std::vector<float> values = Random(1).reals<float>(10'000);
  std::vector<float> expected;
  for (std::size_t i = 0; i + 1 < values.size(); ++i) {
    expected.push_back(mixture(values[i], values[i + 1]));
  }
  std::fesetround(FE_UPWARD);
  const std::vector<float> found = mixtures(space(), values);
  CHECK(std::fegetround() == FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  CHECK(first_difference(found, expected) == -1);
}

class Scaler {
 public:
  explicit Scaler(View<double> x) : x_(x) {}

  void apply(double offset) const {
    yoke::parallel_for(
        space(), std::string("scale"), x_.size(),
        YOKE_KERNEL_WITH((=, *this), (Index i) { x_(i) = factor_ * x_(i) + offset; }));
  }

 private:
  View<double> x_;
  double factor_ = 3;
};

TEST_CASE("a kernel may capture its object") {
  Array<double> x = upload<double>({1, 2, 3});
  Scaler(x.view()).apply(1);
  CHECK(holds(x, {4, 7, 10}));
}

template <class T>
void check_atomics() {
  constexpr Index n = 20'000;
  Array<T> cells = upload<T>({0, 100, 100, 7, 0, 0, 0, 0});
  Array<T> tickets(space(), {n});
  const auto cell = cells.view();
  const auto ticket = tickets.view();
  yoke::parallel_for(space(), "atomics", n, YOKE_KERNEL((Index i) {
                       ticket(i) = yoke::atomic_add(cell(0), 1);
                       yoke::atomic_min(cell(1), static_cast<T>(i * 7 % n - 3));
                       yoke::atomic_max(cell(2), static_cast<T>(i * 7 % n - 3));
                       yoke::atomic_add(cell(4),
                                        yoke::atomic_exchange(cell(3), static_cast<T>(i % 100)));
                       if (yoke::atomic_compare_exchange(cell(5), 0, static_cast<T>(i + 1)) == 0) {
                         yoke::atomic_add(cell(6), 1);
                         cell(7) = static_cast<T>(i + 1);
                       }
                     }));
  const std::vector<T> found = download(cells);
  CHECK(found[0] == n);
  CHECK(found[1] == static_cast<T>(std::is_signed_v<T> ? -3 : 0));
  CHECK(found[2] == static_cast<T>(std::is_signed_v<T> ? n - 4 : -1));
  CHECK(found[3] + found[4] ==
        7 + n / 100 * 4950);  // Each value left the cell once, or is still there.
  CHECK(found[6] == 1);
  CHECK(found[5] == found[7]);
  std::vector<T> drawn = download(tickets);
  std::sort(drawn.begin(), drawn.end());
  CHECK(drawn.front() == 0);
  CHECK(drawn.back() == n - 1);
  CHECK(std::adjacent_find(drawn.begin(), drawn.end()) == drawn.end());
}

TEST_CASE("atomics lose no update, and return what they found") {
  check_atomics<int>();
  check_atomics<unsigned>();
  check_atomics<Index>();
  check_atomics<float>();
  check_atomics<double>();
}

TEST_CASE("atomic extremes follow the rules for NaN and zero") {
  Array<double> cells = upload<double>({1, 0.0, -0.0, nan<double>});
  const auto cell = cells.view();
  yoke::parallel_for(space(), "extremes", 1000, YOKE_KERNEL((Index i) {
                       yoke::atomic_max(cell(0), i == 500 ? std::numeric_limits<double>::quiet_NaN()
                                                          : static_cast<double>(i));
                       yoke::atomic_min(cell(1), -0.0);
                       yoke::atomic_max(cell(2), 0.0);
                       yoke::atomic_add(cell(3), 1);  // It must not spin on a NaN.
                     }));
  CHECK(holds(cells, {nan<double>, -0.0, 0.0, nan<double>}));
}

TEST_CASE("a kernel's parameters must hold its range's indices") {
  constexpr Index past_int = Index{1} << 31;
  Array<Index> cells(space(), {8});
  const auto seen = cells.view();
  const auto by_int = YOKE_KERNEL((int i) { seen(i & 7) = i; });
  const auto by_size = YOKE_KERNEL((Index, std::size_t j) { seen(j & 7) = 1; });
  yoke::parallel_for(space(), "fits", Range<1>({past_int - 8}, {past_int}), by_int);
  CHECK_ERROR(
      "step: dimension 0 of the range goes from 2147483641 to 2147483648, but the kernel's "
      "parameter holds only -2147483648 to 2147483647; make it a yoke::Index",
      yoke::parallel_for(space(), "step", Range<1>({past_int - 7}, {past_int + 1}), by_int));
  CHECK_ERROR("dimension 1 of the range goes from -4 to 3",
              yoke::parallel_for(space(), "step", Range<2, Layout::column_major>({0, -4}, {1, 4}),
                                 by_size));
  CHECK(download(cells).back() == past_int - 1);
}

TEST_CASE("an atomic sum of floats keeps subnormals") {
  constexpr float least = std::numeric_limits<float>::denorm_min();
  constexpr float normal = std::numeric_limits<float>::min();
  auto sums = upload<float>({0, 3 * least, 1.5F * normal, least});
  const auto terms = upload<float>({least, 0, -normal / 512, 1});
  const auto to = sums.view();
  const auto from = terms.view();
  yoke::parallel_for(space(), "add", 4 * 512,
                     YOKE_KERNEL((Index i) { yoke::atomic_add(to(i % 4), from(i % 4)); }));
  CHECK(holds(sums, {512 * least, 3 * least, normal / 2, 512}));
}

}  // namespace
}  // namespace test
