#ifndef NDEBUG
#define NDEBUG  // It must make no difference.
#endif

#include "support/support.hpp"

namespace test {
namespace {

constexpr Index points = 1'000'000;

/// Ones, and −1 at `bad` unless that is negative.
Array<double> densities(Index bad) {
  Array<double> values(space(), {points});
  yoke::fill(space(), 1, values);
  if (bad >= 0) yoke::fill(space(), -1, yoke::slice(values, bad));
  return values;
}

YOKE_FUNCTION double trusted(double density) {
  YOKE_ASSERT(density > 0, "negative density");
  return density;
}

/// `launch` passes on good data, names its label for one bad value, and passes again.
template <class Launch>
void check_pattern(const std::string& label, const Launch& launch) {
  const auto outcome = [&](Index bad) {
    const Array<double> values = densities(bad);
    return error_of([&] {
      launch(values.view());
      space().fence();
    });
  };
  for (const Index bad : {Index{0}, Index{654'321}, points - 1}) {
    const std::string message = outcome(bad);
    CHECK_MESSAGE(contains(message, "kernel \"" + label + "\""), message);
    CHECK_MESSAGE(contains(message, "negative density; density > 0 is false at "), message);
  }
  CHECK(outcome(-1) == "no error");
}

void copy_trusted(View<const double> x, View<double> y) {
  yoke::parallel_for(space(), "copy", points, YOKE_KERNEL((Index i) { y(i) = trusted(x(i)); }));
}

double sum_trusted(View<const double> x) {
  return yoke::parallel_reduce(space(), "sum", points, yoke::Sum<double>{},
                               YOKE_KERNEL((Index i) { return trusted(x(i)); }));
}

void scan_trusted(View<const double> x, View<double> y) {
  yoke::parallel_scan(space(), "scan", points, yoke::Scan::inclusive, yoke::Sum<double>{},
                      YOKE_KERNEL((Index i) { return trusted(x(i)); }),
                      YOKE_KERNEL((Index i, double sum) { y(i) = sum; }));
}

void sum_blocks(View<const double> x, View<double> y) {
  yoke::parallel_blocks(
      space(), "blocks", yoke::Grid<1>({points / 250}, {250}), YOKE_KERNEL((yoke::Block<1>& block) {
        const double sum = block.reduce(
            yoke::Sum<double>{}, [&](yoke::Item<1> item) { return trusted(x(item.global[0])); });
        block.once([&] { y(block.index(0)) = sum; });
      }));
}

TEST_CASE("an assertion that fails at one index in a million throws, and the space stays usable") {
  Array<double> out(space(), {points});
  check_pattern("copy", [&](View<const double> x) { copy_trusted(x, out.view()); });
  CHECK(yoke::sum(space(), out) == points);
  check_pattern("sum", [&](View<const double> x) { CHECK(sum_trusted(x) == points); });
  check_pattern("scan", [&](View<const double> x) { scan_trusted(x, out.view()); });
  CHECK(download(out).back() == points);
  check_pattern("blocks", [&](View<const double> x) { sum_blocks(x, out.view()); });
  CHECK(download(out).front() == 250);
}

TEST_CASE("an assertion may fail everywhere, and in a recording") {
  Array<double> x(space(), {points});
  Array<double> y(space(), {points});
  CHECK_ERROR("negative density", sum_trusted(x.view()));
  yoke::fill(space(), 1, x);
  CHECK(sum_trusted(x.view()) == points);

  const yoke::Recording step =
      yoke::record(space(), "step", [&] { copy_trusted(x.view(), y.view()); });
  yoke::fill(space(), nan<double>, x);
  CHECK_ERROR("negative density", step.replay(); space().fence());
  yoke::fill(space(), 2, x);
  step.replay();
  CHECK(yoke::sum(space(), y) == 2 * points);
}

TEST_CASE("an assertion on an integer guards a subscript, and names its file and line") {
  std::vector<Index> order(1000, 3);
  order[700] = Index{1} << 40;
  const auto cells = upload(order);
  Array<Index> out(space(), {1000});
  const auto cell = cells.view();
  const auto y = out.view();
  const auto guarded = YOKE_KERNEL((Index i) {
    YOKE_ASSERT(cell(i) < 9);
    y(i) = cell(cell(i));
  });
  const int line = __LINE__;
  const std::string message = error_of([&] {
    yoke::parallel_for(space(), "gather", 1000, guarded);
    space().fence();
  });
  const std::string file = "cell(i) < 9 is false at " __FILE__ ":";
  REQUIRE_MESSAGE(contains(message, file), message);
  // A macro's arguments may all count as its first or its last line.
  const int named = std::stoi(message.substr(message.find(file) + file.size()));
  CHECK(named < line);
  CHECK(named >= line - 4);
  CHECK(download(out)[700] == 0);
}

TEST_CASE("an assertion outside a kernel throws at once") {
  CHECK_ERROR("negative density", trusted(-1));
  CHECK(trusted(2) == 2);
}

}  // namespace
}  // namespace test
