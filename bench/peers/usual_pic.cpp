// examples/pic without the same bits, to show what those cost. It runs on one rank.

#include "yoke/mpi.hpp"
#include "yoke/yoke.hpp"

namespace yoke::mpi {

struct AtomicView {
  struct Cell {
    double& sum;

    YOKE_FUNCTION void operator+=(double term) const { atomic_add(sum, term); }
  };

  View<double> sums;

  YOKE_FUNCTION Cell operator()(Index i) const { return {sums(i)}; }
};

template <class, int>
class AtomicSum {
 public:
  AtomicSum(const ExecutionSpace& exec, const Decomposition<1>& grid, Index, double,
            const char* label)
      : exec_(exec), sums_(exec, {grid.cells()[0] + 2}, label) {
    if (grid.blocks()[0] != 1) throw Error("pic-usual runs on one rank");
  }

  AtomicView view() { return {sums_.view()}; }
  Extents<1> extents() const { return sums_.extents(); }

  void collect(Array<double>& totals) {
    const auto from = sums_.view(), to = totals.view();
    const Index last = from.size() - 1;
    parallel_for(exec_, "collect", Range<1>(1, last),
                 YOKE_KERNEL((Index i) { to(i) = from(i) + (i == 1 ? from(last) : 0); }));
    fill(exec_, 0, sums_);
  }

 private:
  ExecutionSpace exec_;
  Array<double> sums_;
};

}  // namespace yoke::mpi

#include "usual.hpp"
#define ScatterSum AtomicSum           // NOLINT(readability-identifier-naming)
#include "../../examples/pic/pic.cpp"  // NOLINT(bugprone-suspicious-include)
