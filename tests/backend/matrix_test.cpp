#include "support/mirrored.hpp"

namespace test {
namespace {

using yoke::between;
using yoke::slice;

constexpr Layout layouts[] = {Layout::row_major, Layout::column_major};

struct Sides {
  Index m, n, k;
};

/// With beta = 0, C starts as NaN, which must not survive.
template <class T, int Rank>
void check_product(Random& random, const Geometry<2>& a_at, const Geometry<Rank>& b_at,
                   const Geometry<Rank>& c_at, T scale = 1) {
  Mirrored<T, 2> a(random, a_at);
  Mirrored<T, Rank> b(random, b_at);
  Mirrored<T, Rank> c(random, c_at);
  a.transform([&](T value) { return value * scale; });
  b.transform([&](T value) { return value * scale; });
  const T alpha = random.coin() ? 1 : random.real<T>();
  const T beta = scale != 1 || random.coin() ? 0 : random.real<T>();
  if (beta == 0) c.transform([](T) { return nan<T>; });
  const auto product = [=](const ExecutionSpace& exec, auto u, auto v, auto w) {
    if constexpr (Rank == 1) {
      yoke::gemv(exec, alpha, u, v, beta, w);
    } else {
      yoke::gemm(exec, alpha, u, v, beta, w);
    }
  };
  check_against_reference(product, a, b, c);
  for (const T value : download(c.on_host(), serial())) {
    if (std::isnan(value)) FAIL("a NaN is left in the output");
  }
}

template <class T>
void check_all_transposes(Random& random, Sides sides, Index padding, T scale = 1) {
  const auto [m, n, k] = sides;
  for (const Layout a : layouts) {
    for (const Layout b : layouts) {
      INFO(sides.m, "x", sides.n, "x", sides.k, ", layouts ", static_cast<int>(a), " and ",
           static_cast<int>(b), ", padding ", padding);
      check_product<T>(random, dense<2>({m, k}, a, 0, padding), dense<2>({k, n}, b, 0, padding),
                       dense<2>({m, n}, Layout::row_major, 0, padding), scale);
    }
  }
}

TEST_CASE_TEMPLATE("products give known answers", T, float, double) {
  const auto a = upload<T, 2>({1, 2, 3, 4, 5, 6}, {2, 3});
  Array<T, 2> c(space(), {2, 2});
  yoke::matmul(space(), a, yoke::transposed(a), c);
  CHECK(holds(c, {14, 32, 32, 77}));
  yoke::gemm(space(), 2, slice(a, yoke::all, between(0, 2)), slice(a, yoke::all, between(1, 3)), -1,
             c);
  CHECK(holds(c, {10, -2, 34, 7}));

  auto y = upload<T>({1, 1, 1});
  yoke::gemv(space(), upload<T, 0>({2}, {}), yoke::transposed(a), upload<T>({1, -1}),
             upload<T, 0>({3}, {}), y);
  CHECK(holds(y, {-3, -3, -3}));
}

TEST_CASE_TEMPLATE("alpha = 0 and an empty k never read A or B", T, float, double) {
  const auto run = [](const auto& alpha, Index k) {
    Array<T, 2> a(space(), {1, k});
    yoke::fill(space(), nan<T>, a);
    auto c = upload<T, 2>({5}, {1, 1});
    yoke::gemm(space(), alpha, a, yoke::transposed(a), 2, c);
    CHECK(holds(c, {10}));
    yoke::gemv(space(), alpha, a, slice(a, 0, yoke::all), 2, slice(c, 0, yoke::all));
    CHECK(holds(c, {20}));
    yoke::fill(space(), nan<T>, c);
    yoke::gemm(space(), alpha, a, yoke::transposed(a), 0, c);
    CHECK(holds(c, {0}));
  };
  for (const Index k : {1, 100, 5000}) {
    run(0, k);
    run(upload<T, 0>({0}, {}), k);
  }
  run(inf<T>, 0);
}

TEST_CASE_TEMPLATE("gemm matches serial on any shape and strides", T, float, double) {
  Random random(9);
  for (int round = 0; round < 120; ++round) {
    const auto side = [&] {
      return random.integer(round % 10 == 0 ? 0 : 1, random.pick<Index>({4, 40, 140}));
    };
    const Sides sides{side(), side(), side()};
    INFO("round ", round, ": ", sides.m, "x", sides.n, "x", sides.k);
    const auto a = scattered<2>(random, {sides.m, sides.k});
    const auto b = scattered<2>(random, {sides.k, sides.n});
    check_product<T>(random, a, b, scattered<2>(random, {sides.m, sides.n}));
  }
}

TEST_CASE_TEMPLATE("gemm carries its chains across panels of k", T, float, double) {
  Random random(10);
  check_all_transposes<T>(random, {36, 52, 1020}, 0);
  check_all_transposes<T>(random, {17, 411, 601}, 0);
  check_all_transposes<T>(random, {9, 704, 300}, 0);
  check_all_transposes<T>(random, {20, 20, 97}, 3);
}

TEST_CASE_TEMPLATE("gemm matches serial where it splits k", T, float, double) {
  Random random(11);
  check_all_transposes<T>(random, {12, 20, 4096}, 0);
  check_all_transposes<T>(random, {5, 7, 1025}, 0);
  check_all_transposes<T>(random, {3, 9, 9001}, 1);
  check_all_transposes<T>(random, {1, 2, 270'001}, 0);
}

TEST_CASE_TEMPLATE("gemm keeps subnormals and the sign of a sum that underflows", T, float,
                   double) {
  Random random(12);
  const T root = std::sqrt(std::numeric_limits<T>::min());
  for (const T scale : {root / 16, root * std::numeric_limits<T>::epsilon()}) {
    check_all_transposes<T>(random, {16, 24, 21}, 0, scale);
    check_all_transposes<T>(random, {16, 24, 36}, 0, scale);
  }
}

TEST_CASE_TEMPLATE("an infinity in gemm stays in its row", T, float, double) {
  Array<T, 2> a(space(), {3, 5});
  Array<T, 2> c(space(), {3, 2});
  yoke::fill(space(), inf<T>, slice(a, 0, 4));
  yoke::matmul(space(), a, upload<T, 2>(std::vector<T>(10, 1), {5, 2}), c);
  CHECK(holds(c, {inf<T>, inf<T>, 0, 0, 0, 0}));
}

// Large enough for the GPU's large tiles and for several CPU blocks per thread. Whole rows and
// columns, at the edges and inside, are held against `serial`.
TEST_CASE_TEMPLATE("a large gemm matches serial", T, float, double) {
  Random random(13);
  for (const Sides sides : {Sides{1540, 1668, 84}, Sides{1601, 1539, 37}}) {
    const auto [m, n, k] = sides;
    for (const Layout a_layout : layouts) {
      for (const Layout b_layout : layouts) {
        Mirrored<T, 2> a(random, dense<2>({m, k}, a_layout));
        Mirrored<T, 2> b(random, dense<2>({k, n}, b_layout));
        Array<T, 2> c(space(), {m, n});
        yoke::fill(space(), 1, c);
        yoke::gemm(space(), 0.5, a.sent(), b.sent(), 3, c);
        const auto check_part = [&](yoke::SteppedInterval rows, yoke::SteppedInterval columns) {
          const auto part = slice(c, rows, columns);
          std::vector<T> expected(part.size(), 1);
          yoke::gemm(reference(), 0.5, slice(a.on_host(), rows, yoke::all),
                     slice(b.on_host(), yoke::all, columns), 3,
                     yoke::view<2>(expected, part.extents()));
          REQUIRE(holds(part, expected));
        };
        check_part(between(m - 1, -1, -127), between(0, n, 1));
        check_part(between(0, m, 1), between(n - 1, -1, -127));
      }
    }
  }
}

// The raw sums of all of C would outgrow the CPU's workspace.
TEST_CASE("gemm with beta takes a huge C in sections" * doctest::test_suite("large")) {
  Random random(18);
  Mirrored<double, 2> a(random, dense<2>({2900, 600}, Layout::column_major));
  Mirrored<double, 2> b(random, dense<2>({600, 3100}));
  Mirrored<double, 2> c(random, dense<2>({2900, 3100}));
  check_against_reference(
      [](const ExecutionSpace& exec, auto u, auto v, auto w) { yoke::gemm(exec, 0.5, u, v, 3, w); },
      a, b, c);
}

TEST_CASE_TEMPLATE("gemm updates one block of a matrix from two others", T, float, double) {
  Random random(14);
  Mirrored<T, 2> whole(random, dense<2>({60, 60}));
  const auto update = [](const ExecutionSpace& exec, auto a) {
    const auto head = between(0, 20);
    const auto rest = between(20, 60);
    yoke::gemm(exec, -1, slice(a, rest, head), slice(a, head, rest), 1, slice(a, rest, rest));
  };
  check_against_reference(update, whole);
}

TEST_CASE_TEMPLATE("gemv matches serial on any shape and strides", T, float, double) {
  Random random(15);
  for (int round = 0; round < 100; ++round) {
    const Index m = random.integer(0, random.pick<Index>({4, 40, 300}));
    const Index n = random.integer(0, random.pick<Index>({20, 200, 2500}));
    INFO("round ", round, ": ", m, "x", n);
    const auto a = scattered<2>(random, {m, n});
    const auto x = scattered<1>(random, {n});
    check_product<T>(random, a, x, scattered<1>(random, {m}));
  }
}

TEST_CASE_TEMPLATE("gemv matches serial on tall, wide and square matrices", T, float, double) {
  Random random(16);
  for (const auto& sides : {yoke::Extents<2>{30'000, 3},
                            {2100, 130},
                            {3, 70'001},
                            {20, 34'000},
                            {260, 3072},
                            {67, 5125}}) {
    for (const Layout layout : layouts) {
      INFO(sides[0], "x", sides[1], ", layout ", static_cast<int>(layout));
      check_product<T>(random, dense(sides, layout), dense<1>({sides[1]}), dense<1>({sides[0]}));
    }
  }
}

TEST_CASE_TEMPLATE("gemv matches serial on every small matrix that lies by columns", T, float,
                   double) {
  Random random(32);
  for (Index n = 1; n <= 66; ++n) {
    for (const Index m : {2, 9, 16, 33, 64}) {
      INFO(m, "x", n);
      check_product<T>(random, dense<2>({m, n}, Layout::column_major), dense<1>({n}),
                       dense<1>({m}));
    }
  }
}

TEST_CASE_TEMPLATE("an element of gemv is the dot of its row", T, float, double) {
  Random random(17);
  const auto a = upload<T, 2>(random.reals<T>(Index{3000} * 40), {3000, 40});
  const auto x = upload(random.reals<T>(3000));
  Array<T> y(space(), {40});
  yoke::gemv(space(), 1, yoke::transposed(a), x, 0, y);
  CHECK(same(download(y)[33], yoke::dot(space(), slice(a, yoke::all, 33), x)));
}

}  // namespace
}  // namespace test
