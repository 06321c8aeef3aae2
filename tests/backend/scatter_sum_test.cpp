#include <thread>

#include "support/float_state.hpp"
#include "support/support.hpp"

namespace test {
namespace {

template <class T>
void scatter_into(yoke::ScatterView<T> into, const Array<int>& cells, const Array<T>& values) {
  const auto cell_of = cells.view();
  const auto terms = values.view();
  yoke::parallel_for(space(), "scatter", terms.size(),
                     YOKE_KERNEL((Index i) { into(cell_of(i)) += terms(i); }));
}

template <class T>
std::vector<T> scattered_sums(Index cells, T largest, const std::vector<int>& cell_of,
                              const std::vector<T>& terms) {
  yoke::ScatterSum<T> scatter(space(), {cells}, largest, "charge");
  Array<T> sums(space(), {cells});
  scatter_into<T>(scatter.view(), upload(cell_of), upload(terms));
  scatter.collect(sums);
  return download(sums);
}

template <class T>
T total_of(T largest, const std::vector<T>& terms) {
  return scattered_sums(1, largest, std::vector<int>(terms.size()), terms)[0];
}

TEST_CASE("a scatter sum keeps a small term beside large ones") {
  std::vector<int> cell_of(1'000'003, 1);
  std::vector<double> terms(cell_of.size(), 1);
  for (const auto& [place, term] : {std::pair{7, 0x1p20}, {500'000, 0x1p-40}, {999'000, -0x1p20}}) {
    cell_of[place] = 0;
    terms[place] = term;
  }
  CHECK(scattered_sums(2, 0x1p20, cell_of, terms) == std::vector{0x1p-40, 1e6});
}

TEST_CASE_TEMPLATE("a scatter sum is the exact sum of terms that need no rounding", T, float,
                   double) {
  Random random(10);
  for (const Index cells : {1, 200, 5000, 70'000}) {
    for (const Index count : {0, 31, 60'001}) {
      std::vector<int> cell_of(count);
      const std::vector<T> terms = random.reals<T>(count);
      std::vector<std::vector<T>> of_cell(cells);
      for (Index i = 0; i < count; ++i) {
        cell_of[i] =
            static_cast<int>(random.coin() ? random.integer(0, cells - 1) : i / 64 % cells);
        of_cell[cell_of[i]].push_back(terms[i]);
      }
      std::vector<T> expected;
      expected.reserve(of_cell.size());
      for (const auto& own : of_cell) {
        expected.push_back(yoke::exact_sum(serial(), yoke::view(own)));
      }
      CHECK(first_difference(scattered_sums<T>(cells, 1, cell_of, terms), expected) == -1);
    }
  }
}

TEST_CASE("a scatter sum rounds each term finely, and its total once, at any scale") {
  constexpr double most = std::numeric_limits<double>::max();
  CHECK(total_of<double>(1, {1, 0x1p-53, 0x1p-65}) == 1 + 0x1p-52);
  CHECK(total_of<double>(1, {0x1p-66, 0x1.8p-65, 0x1.1p-66}) == 0x3p-65);
  CHECK(total_of<double>(1.5, {0x1p-64, 0x1p-66}) == 0x1p-64);
  CHECK(total_of<float>(1, {1, 0x1p-24F, 0x1p-60F}) == 1 + 0x1p-23F);
  CHECK(total_of<double>(most, {most, most, -most}) == most);
  CHECK(total_of<double>(most, {most, most}) == inf<double>);
  CHECK(total_of<double>(1e-320, {5e-324, 1e-320}) == 5e-324 + 1e-320);
  CHECK(total_of<float>(1e-40F, {1e-45F, -1e-40F}) == 1e-45F - 1e-40F);
  CHECK(same(total_of<double>(0, {-0.0}), 0.0));
}

TEST_CASE_TEMPLATE("a scatter sum rounds totals that lie at a tie or beside one", T, float,
                   double) {
  constexpr int digits = std::numeric_limits<T>::digits;
  Random random(11);
  for (const Index cells : {3000, 70'000}) {
    for (const int scale : {0, std::numeric_limits<T>::min_exponent + 12}) {
      std::vector<int> cell_of;
      std::vector<T> terms, expected;
      for (int cell = 0; cell < cells; ++cell) {
        const auto either = [&](T size) { return std::ldexp(random.coin() ? size : -size, scale); };
        const T last_bit = std::ldexp(T{1}, -digits);
        const std::vector<T> own{either(1 - last_bit * static_cast<T>(random.integer(0, 3))),
                                 either(last_bit / 2), either(random.coin() ? 0 : 0x1p-65)};
        terms.insert(terms.end(), own.begin(), own.end());
        cell_of.resize(terms.size(), cell);
        expected.push_back(yoke::exact_sum(serial(), yoke::view(own)));
      }
      const T largest = std::ldexp(T{1}, scale);
      CHECK(first_difference(scattered_sums(cells, largest, cell_of, terms), expected) == -1);
    }
  }
}

TEST_CASE("a cell takes 2^30 of the largest terms" * doctest::test_suite("large")) {
  yoke::ScatterSum<double> scatter(space(), {2}, 1);
  const auto into = scatter.view();
  yoke::parallel_for(space(), "many", 1 << 30, YOKE_KERNEL((Index) {
                       into(0) += 1;
                       into(1) -= 1 - 0x1p-33;
                     }));
  Array<double> sums(space(), {2});
  scatter.collect(sums);
  CHECK(holds(sums, {0x1p30, 0.125 - 0x1p30}));
}

template <Layout L>
void check_grid(Index rows) {
  yoke::ScatterSum<double, 2, L> scatter(space(), {rows, 3}, 8);
  const auto into = scatter.view();
  Array<double, 2> sums(space(), {3, rows});
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    // Some lanes of a warp do not add.
    yoke::parallel_for(space(), "add", 4 * rows, YOKE_KERNEL((Index i) {
                         if (i % 4 != 3) into(i / 4, i % 4) += static_cast<double>(i % 7);
                       }));
    yoke::parallel_blocks(space(), "take", yoke::Grid<1>({5}, {50}),
                          YOKE_KERNEL((yoke::Block<1>& block) {
                            block.for_each([&](yoke::Item<1>) { into(0, 2) -= 0.5; });
                          }));
    scatter.collect(yoke::transposed(sums));
  });
  std::vector<double> expected(3 * rows);
  for (Index i = 0; i < 3 * rows; ++i) {
    expected[i] = static_cast<double>((i % rows * 4 + i / rows) % 7);
  }
  expected[2 * rows] -= 125;
  for (int round = 0; round < 2; ++round) {
    step.replay();
    CHECK(holds(sums, expected));
  }
}

TEST_CASE("a scatter sum serves any pattern and layout, and starts again from zero") {
  check_grid<Layout::row_major>(41);
  check_grid<Layout::column_major>(41);
  check_grid<Layout::column_major>(30'000);
}

TEST_CASE("threads of the program may add to one scatter sum at once") {
  for (const Index cells : {3, 100'000}) {
    yoke::ScatterSum<double> scatter(space(), {cells}, 1);
    const auto cell_of = upload(std::vector<int>(50'000, 2));
    const auto ones = upload(std::vector<double>(50'000, 1));
    const auto add = [&] { scatter_into<double>(scatter.view(), cell_of, ones); };
    std::thread other(add);
    add();
    other.join();
    Array<double> sums(space(), {cells});
    scatter.collect(sums);
    CHECK(download(sums)[2] == 100'000);
  }
}

TEST_CASE("a bad term is an error by the next wait, and the space goes on") {
  CHECK_ERROR("ScatterSum \"charge\": a term is -2.5, but largest_term is 2",
              total_of<double>(2, {1, -2.5}));
  CHECK_ERROR("a term is inf, which is not finite", total_of<float>(2, {inf<float>}));
  CHECK_ERROR("nan, which is not finite",
              total_of<double>(2, std::vector<double>(10'000, nan<double>)));
  CHECK(total_of<double>(2, {2, -2, 1}) == 1);
}

TEST_CASE("a scatter sum refuses bad arguments, and keeps its totals") {
  CHECK_ERROR("largest_term is -1; it must be finite", yoke::ScatterSum<double>(space(), {1}, -1));
  CHECK_ERROR("largest_term is inf", yoke::ScatterSum<float>(space(), {1}, inf<float>));
  CHECK_ERROR("ScatterSum", yoke::ScatterSum<float>(space(), {-1}, 1));

  yoke::ScatterSum<double> scatter(space(), {2}, 1);
  scatter_into<double>(scatter.view(), upload<int>({1}), upload<double>({0.5}));
  Array<double> wrong(space(), {3}), sums(space(), {2});
  CHECK_ERROR("collect: the ScatterSum has 2 elements and sums has 3", scatter.collect(wrong));
  yoke::ScatterSum<double> moved = std::move(scatter);
  CHECK_ERROR("moved from", scatter.collect(sums));  // NOLINT(bugprone-use-after-move)
  moved.collect(sums);
  CHECK(holds(sums, {0, 0.5}));
}

}  // namespace
}  // namespace test
