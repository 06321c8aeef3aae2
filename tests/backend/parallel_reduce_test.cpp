#include <algorithm>

#include "support/reducers.hpp"

namespace test {
namespace {

using yoke::parallel_reduce;
using yoke::Range;
using yoke::Sum;

template <class T, int Rank, Layout L = Layout::row_major>
struct Read {
  View<const T, Rank, L> x;

  template <class... Integers>
  YOKE_FUNCTION T operator()(Integers... indices) const {
    return x(indices...);
  }
};

struct Itself {
  YOKE_FUNCTION Index operator()(Index i) const { return i; }
};

TEST_CASE("parallel_reduce has the bits of the built-in sum") {
  Random random(1);
  for (const Index n :
       {1, 127, 128, 129, 1023, 1024, 1025, 4097, 9000, 70'001, 2'200'000, 7'000'001}) {
    INFO("n = ", n);
    const Array<float> x = upload(random.reals<float>(n));
    CHECK(same(parallel_reduce(space(), "sum", n, Sum<float>{}, Read<float, 1>{x.view()}),
               yoke::sum(space(), x)));
  }
}

TEST_CASE("a range's terms are numbered with its fastest index last, or first if column-major") {
  Random random(2);
  for (int round = 0; round < 25; ++round) {
    const yoke::Extents<3> extents{random.integer(3, 30), random.integer(3, 30),
                                   random.pick<Index>({3, 5, 66, 130, 1200})};
    const auto x = upload(random.reals<double>(extents[0] * extents[1] * extents[2]), extents);
    const double expected = yoke::sum(
        space(), yoke::slice(x, yoke::between(1, extents[0]), yoke::between(2, extents[1]),
                             yoke::between(0, extents[2] - 2)));
    const Range<3> rows({1, 2, 0}, {extents[0], extents[1], extents[2] - 2});
    const Range<3, Layout::column_major> columns({0, 2, 1},
                                                 {extents[2] - 2, extents[1], extents[0]});
    INFO("round ", round);
    CHECK(same(parallel_reduce(space(), "rows", rows, Sum<double>{}, Read<double, 3>{x.view()}),
               expected));
    CHECK(same(parallel_reduce(space(), "columns", columns, Sum<double>{},
                               Read<double, 3, Layout::column_major>{yoke::transposed(x)}),
               expected));
  }
}

TEST_CASE("odd and empty ranges") {
  CHECK(parallel_reduce(space(), "odd", Range<1>(-3, 2), Sum<Index>{}, Itself{}) == -5);
  CHECK(parallel_reduce(space(), "backwards", Range<1>(9, 4), Sum<Index>{}, Itself{}) == 0);
  CHECK(parallel_reduce(space(), "negative", -4, Sum<Index>{}, Itself{}) == 0);
  CHECK(parallel_reduce(space(), "none", 0, yoke::Min<float>{}, Read<float, 1>{}) == inf<float>);
  for (const yoke::Extents<3>& extents : {yoke::Extents<3>{0, 5, 1}, yoke::Extents<3>{5, 0, 1}}) {
    Array<double, 0> result(space(), {});
    yoke::fill(space(), 77, result);
    parallel_reduce(space(), "none", Range(extents), Sum<double>{}, Read<double, 3>{}, result);
    CHECK(holds(result, {0}));
  }
}

/// All four extremes in one pass.
yoke::Values<float, float, yoke::Located<float>, yoke::Located<float>> extremes(
    const std::vector<float>& values) {
  const Array<float> stored = upload(values);
  const auto x = stored.view();
  const yoke::Several all(yoke::Min<float>{}, yoke::Max<float>{}, yoke::MinLocated<float>{},
                          yoke::MaxLocated<float>{});
  return parallel_reduce(space(), "extremes", x.size(), all, YOKE_KERNEL((Index i) {
                           return yoke::Values(x(i), x(i), yoke::Located<float>{x(i), i},
                                               yoke::Located<float>{x(i), i});
                         }));
}

TEST_CASE("extremes and their places") {
  const auto check = [](const std::vector<float>& values, float least, Index at_least,
                        float greatest, Index at_greatest) {
    const auto [min, max, min_located, max_located] = extremes(values);
    CHECK((same(min, least) && same(min_located.value, least)));
    CHECK((same(max, greatest) && same(max_located.value, greatest)));
    CHECK(min_located.index == at_least);
    CHECK(max_located.index == at_greatest);
  };
  check({-3, -1, -2}, -3, 0, -1, 1);
  check({2, -9, 9, 9, -9}, -9, 1, 9, 2);
  check({0.0F, -0.0F}, -0.0F, 1, 0.0F, 0);
  check({inf<float>, inf<float>}, inf<float>, 0, inf<float>, 0);
  check({}, inf<float>, yoke::nowhere, -inf<float>, yoke::nowhere);
  for (const Index place : {0, 1, 2}) {
    std::vector<float> values{8, 5, 2};
    values[place] = nan<float>;
    check(values, nan<float>, place, nan<float>, place);
  }
  std::vector<float> many = Random(3).reals<float>(1'000'000);
  many[765'432] = many[999'999] = nan<float>;
  check(many, nan<float>, 765'432, nan<float>, 765'432);
}

struct All {
  using Value = bool;

  YOKE_FUNCTION static bool identity() { return true; }
  YOKE_FUNCTION static bool combine(bool a, bool b) { return a && b; }
};

/// A reducer with state, for values of `Count` elements.
template <class T, int Count>
struct SumModulo {
  struct Value {
    T of[Count];
  };

  int modulus;

  YOKE_FUNCTION Value identity() const { return {}; }

  YOKE_FUNCTION Value combine(Value a, const Value& b) const {
    for (int i = 0; i < Count; ++i) {
      const auto sum = a.of[i] + b.of[i];
      a.of[i] = static_cast<T>(sum >= modulus ? sum - modulus : sum);
    }
    return a;
  }
};

template <class T, int Count>
void check_histogram(Index n, int modulus) {
  using Reducer = SumModulo<T, Count>;
  const auto total =
      parallel_reduce(space(), "histogram", n, Reducer{modulus}, YOKE_KERNEL((Index i) {
                        typename SumModulo<T, Count>::Value one{};
                        one.of[i % Count] = 1;
                        return one;
                      }));
  for (int bin = 0; bin < Count; ++bin) {
    REQUIRE(total.of[bin] == static_cast<T>((n + Count - 1 - bin) / Count % modulus));
  }
}

TEST_CASE("values of a user's own type and of any size") {
  for (const Index odd_one : {-1, 4999}) {
    CHECK(parallel_reduce(space(), "all", 5000, All{},
                          YOKE_KERNEL((Index i) { return i != odd_one; })) == (odd_one < 0));
  }
  check_histogram<unsigned char, 3>(200'001, 251);
  check_histogram<double, 181>(20'000, 1000);
}

TEST_CASE("a kernel may update arrays while it reduces, and sees each point once") {
  const yoke::Extents<4> extents{3, 5, 37, 41};
  Array<int, 4> visits(space(), extents);
  Array<yoke::Values<Index, double>, 0> result(space(), {});
  const auto v = visits.view();
  parallel_reduce(space(), "update", Range(extents),
                  yoke::Several(Sum<Index>{}, yoke::Max<double>{}),
                  YOKE_KERNEL((Index i, Index j, Index k, Index l) {
                    return yoke::Values(++v(i, j, k, l), static_cast<float>(i + j + k + l));
                  }),
                  result);
  const auto [count, largest] = download(result)[0];
  CHECK(count == visits.size());
  CHECK(largest == 2 + 4 + 36 + 40);
  CHECK(holds(visits, std::vector<int>(visits.size(), 1)));
}

TEST_CASE("a result that the space cannot reach is refused with the kernel's label") {
  Index on_host = 0;
  const View<Index, 0> result(&on_host, {}, on_gpu() ? MemorySpace::host : MemorySpace::device);
  CHECK_ERROR("energy on " + space().name() + ": result is in",
              parallel_reduce(space(), "energy", 5, Sum<Index>{}, Itself{}, result));
}

TEST_CASE("parallel_reduce past 32 bits" * doctest::test_suite("large")) {
  const auto count = [](Index n) {
    return parallel_reduce(space(), "count", n, Sum<Index>{}, YOKE_KERNEL((Index) { return 1; }));
  };
  for (const Index n : {(Index{1} << 31) - 1, Index{1} << 31, (Index{1} << 32) + 5}) {
    CHECK(count(n) == n);
  }
  if (on_cuda()) CHECK(count((Index{1} << 39) + 1) == 549'755'813'889);

  constexpr Index side = 65'537;
  CHECK(parallel_reduce(space(), "square", Range<2>({side, side}), Sum<Index>{},
                        YOKE_KERNEL((Index i, Index j) { return 3 * i + j; })) ==
        2 * side * side * (side - 1));
}

enum class Health : short { dead = -3, ill = -2, well = -1 };

TEST_CASE("Min and Max know the limits of 16-bit numbers and of enumerations") {
  using yoke::BFloat16;
  using yoke::Float16;
  const auto found = parallel_reduce(space(), "extremes", 100,
                                     yoke::Several(yoke::Min<Float16>{}, yoke::Max<BFloat16>{},
                                                   yoke::Max<Float16>{}, yoke::Max<Health>{}),
                                     YOKE_KERNEL((Index i) {
                                       const auto huge = static_cast<float>(Float16(1e9));
                                       return yoke::Values(Float16(10 + i), BFloat16(-10 - i),
                                                           Float16(i == 70 ? huge - huge : 1),
                                                           i == 3 ? Health::ill : Health::dead);
                                     }));
  CHECK(float{found.get<0>()} == 10);
  CHECK(float{found.get<1>()} == -10);
  CHECK(std::isnan(float{found.get<2>()}));
  CHECK(found.get<3>() == Health::ill);
}

/// Written before reducers could take and finish. Its helpers only happen to have those names.
struct Mean {
  struct Value {
    Index sum;
    Index count;
  };
  using Term = float;
  using Result = double;
  using Signature = Result(Term);

  YOKE_FUNCTION static Value identity() { return {0, 0}; }
  YOKE_FUNCTION static Value combine(Value a, Value b) {
    return {a.sum + b.sum, a.count + b.count};
  }
  YOKE_FUNCTION static void take(Value& value, Term term) {
    value = {value.sum + static_cast<Index>(term), value.count + 1};
  }
  YOKE_FUNCTION static Result finish(Value total) {
    return static_cast<double>(total.sum) / static_cast<double>(total.count);
  }
};

TEST_CASE("a reducer's own helpers are not taken for take and finish") {
  Mean::Value total = parallel_reduce(space(), "mean", 2001, Mean{},
                                      YOKE_KERNEL((Index i) { return Mean::Value{i, 1}; }));
  CHECK(Mean::finish(total) == 1000);
  Mean::take(total, 3002);
  CHECK(Mean::finish(total) == 1001);
}

TEST_CASE("a reducer takes its terms in the documented order, beside a plain one too") {
  const yoke::Several both(TreeHash{7}, Mean{});
  for (const Index n : {0, 1, 129, 1024, 5000, 300'001}) {
    INFO("n = ", n);
    const auto [hash, mean] =
        parallel_reduce(space(), "both", n, both, YOKE_KERNEL((Index i) {
                          return yoke::Values(static_cast<std::uint32_t>(i), Mean::Value{i, 1});
                        }));
    CHECK(hash == documented_hash(TreeHash{7}, n, EmptyLanes::combined,
                                  [](Index i) { return static_cast<std::uint32_t>(i); }));
    CHECK(mean.sum == n * (n - 1) / 2);
  }
}

TEST_CASE("a large accumulator finishes into a number, which is returned or stored") {
  Array<double, 0> stored(space(), {});
  for (const Index n : {0, 33, 100'003}) {
    CHECK(parallel_reduce(space(), "exact", n, BinnedSum{}, ScaledTerms{}) ==
          ScaledTerms::sum(0, n));
    parallel_reduce(space(), "exact", n, BinnedSum{}, ScaledTerms{}, stored);
    CHECK(holds(stored, {ScaledTerms::sum(0, n)}));
  }
}

}  // namespace
}  // namespace test
