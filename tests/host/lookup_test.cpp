// yoke must call none of a program's own functions by accident, whatever their names.

#include "support/support.hpp"

namespace mesh {

struct Unfinished;

template <class T>
struct Holder {
  T value;
};

/// Argument-dependent lookup on a type that mentions this does not compile.
using Trap = Holder<Unfinished>*;

template <class>
struct Cell {
  int value;
};

template <class>
struct Add {
  using Value = Cell<Trap>;

  Value identity() const { return {0}; }
  Value combine(const Value& a, const Value& b) const { return {a.value + b.value}; }
};

template <class>
struct Number {
  Cell<Trap> operator()(yoke::Index i) const { return {static_cast<int>(i)}; }
  void operator()(yoke::Block<1>& block) const {
    block.reduce(Add<Trap>{}, [](yoke::Item<1>) { return Cell<Trap>{1}; });
    block.scan(
        yoke::Scan::inclusive, Add<Trap>{}, [](yoke::Item<1>) { return Cell<Trap>{1}; },
        [](yoke::Item<1>, Cell<Trap>) {});
    block.with_lanes(1, [](int, const yoke::Lanes<>& lanes) {
      const auto one = [](int) { return Cell<Trap>{1}; };
      lanes.reduce(3, Add<Trap>{}, one);
      lanes.scan(3, yoke::Scan::inclusive, Add<Trap>{}, one, [](int, Cell<Trap>) {});
    });
  }
};

}  // namespace mesh

namespace test {
namespace {

TEST_CASE("no call in yoke's headers looks into the namespace of a user's type") {
  using Cell = mesh::Cell<mesh::Trap>;
  const mesh::Add<mesh::Trap> add;
  const mesh::Number<mesh::Trap> number;
  Array<Cell> from(space(), {8});
  Array<Cell> to(space(), {8});
  yoke::fill(space(), Cell{5}, from);
  yoke::copy(space(), yoke::reversed(yoke::transposed(from)), yoke::slice(to, yoke::all));
  const int total = yoke::parallel_scan(space(), "scan", yoke::Scan::inclusive, add, to, to).value;
  const int sum = yoke::parallel_reduce(space(), "sum", 8, add, number).value;
  yoke::parallel_for(space(), "each", 8, number);
  yoke::parallel_blocks(space(), "blocks", yoke::Grid<1>({1}, {4}), number);
  CHECK(total == 40);
  CHECK(sum == 28);

  const Array<int> offsets = upload<int>({2, 5});
  Array<Cell> sums(space(), {1});
  yoke::segmented_reduce(space(), "rows", 8, offsets, add, number, sums);
  CHECK(sums.view()(0).value == 9);

  Array<int> order = upload<int>({7, 6, 5, 4, 3, 2, 1, 0});
  yoke::gather(space(), order, to, from);
  yoke::sort(space(), order, from);
  from.resize({9});
  CHECK(yoke::to_host(space(), from).data()[7].value == 40);
}

/// A program's own, from before yoke had one. yoke's would be the better match.
#define OWN(name)                         \
  template <class... Arguments>           \
  std::string name(const Arguments&...) { \
    return "the program's";               \
  }
// clang-format off
OWN(segmented_reduce) OWN(sort) OWN(argsort) OWN(bin) OWN(gather) OWN(compact)
OWN(exact_sum) OWN(exact_dot) OWN(fill_uniform) OWN(fill_normal) OWN(to_host) OWN(to_space)
OWN(sum_along)

TEST_CASE("argument-dependent lookup does not find a function that a program may have had first") {
  // clang-format on
  Array<int> indices = upload<int>({0, 2});
  Array<double> x(space(), {2});
  const auto keep = [](Index) { return true; };
  for (const std::string& called :
       {segmented_reduce(space(), "rows", indices, yoke::Sum<int>{}, indices, indices),
        sort(space(), x), argsort(space(), x, indices), bin(space(), indices, indices, indices),
        gather(space(), indices, x, x), compact(space(), "keep", 2, keep, indices),
        exact_sum(space(), x), exact_dot(space(), x, x), fill_uniform(space(), 1, x),
        fill_normal(space(), 1, x), to_host(space(), x), to_space(space(), x),
        sum_along(space(), 0, x, x)}) {
    CHECK(called == "the program's");
  }
}

}  // namespace
}  // namespace test
