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
}

}  // namespace
}  // namespace test
