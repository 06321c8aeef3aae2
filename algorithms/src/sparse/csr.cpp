// CsrMatrix: its checks and its product.

#include "storage.hpp"
#include "yoke/parallel_blocks.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/parallel_reduce.hpp"

namespace yoke::detail {
namespace {

constexpr const char* csr_label = "CsrMatrix";

void check_lengths(const CsrOperands& a) {
  if (a.extents[0] < 0 || a.extents[1] < 0) {
    fail(csr_label, ": the matrix is ", shape_text(a.extents.data(), 2),
         "; no extent may be negative");
  }
  if (a.row_starts.size() - 1 != a.extents[0]) {
    fail(csr_label, ": the matrix has ", a.extents[0], " rows and ", describe_shape(a.row_starts),
         "; it must have one more");
  }
}

}  // namespace

template <class T, class I>
struct CsrProduct {
  Scalar<T> alpha;
  Scalar<T> beta;
  const I* starts;
  const I* columns;
  const T* values;
  Index first;
  View<const T, 1, Layout::strided> x;
  View<T, 1, Layout::strided> y;

  YOKE_FUNCTION Index start(Index row) const { return starts[row] - first; }

  YOKE_FUNCTION void operator()(Index row) const {
    const Epilogue<T> epilogue(alpha, beta);
    T sum = 0;
    const Index end = epilogue.alpha == 0 ? 0 : start(row + 1);
    for (Index entry = start(row); entry < end; ++entry)
      sum = yoke::fma(values[entry], x(columns[entry] - first), sum);
    y(row) = epilogue(sum, &y(row));
  }
};

/// For a GPU, after CSR-Stream (Greathouse and Daga, SC14). A block's items load its rows' entries
/// side by side, a chunk at a time. Each then takes its own row's chain through the chunk.
template <class T, class I>
struct StreamedCsrProduct {
  static constexpr int items = 128;
  static constexpr int loads = 8;
  static constexpr int chunk = items * loads;

  /// The gaps keep rows of any one length in different banks of scratch.
  YOKE_FUNCTION static constexpr int place(int entry) { return entry + entry / 32; }

  CsrProduct<T, I> product;

  YOKE_FUNCTION void load(Index from, int count, int item, View<T> factors,
                          View<T> elements) const {
    Index columns[loads] = {};
    T values[loads] = {};
    T found[loads] = {};
    const auto for_each_load = [&](const auto& visit) {
      YOKE_UNROLL
      for (int i = 0; i < loads; ++i) {
        if (i * items + item < count) visit(i, i * items + item);
      }
    };
    for_each_load([&](int i, int entry) {
      columns[i] = product.columns[from + entry];
      values[i] = product.values[from + entry];
    });
    for_each_load([&](int i, int) { found[i] = product.x(columns[i] - product.first); });
    for_each_load([&](int i, int entry) {
      factors(place(entry)) = values[i];
      elements(place(entry)) = found[i];
    });
  }

  YOKE_FUNCTION void operator()(Block<1>& block) const {
    const Index rows = product.y.size();
    const auto start = [&](Index row) { return product.start(smaller(row, rows)); };
    const Epilogue<T> epilogue(product.alpha, product.beta);
    const Index end = epilogue.alpha == 0 ? 0 : start((block.index(0) + 1) * items);
    const View<T> factors = block.scratch<T>(place(chunk));
    const View<T> elements = block.scratch<T>(place(chunk));
    PerItem<T, items> sums(0, items);
    for (Index from = start(block.index(0) * items); from < end; from += chunk) {
      const auto within = [&](Index entry) {
        return static_cast<int>(larger(smaller(entry - from, Index{chunk}), Index{0}));
      };
      block.for_each(
          [&](const Item<1>& item) { load(from, within(end), item.number, factors, elements); });
      block.for_each([&](const Item<1>& item) {
        T sum = sums(item);
        const int last = within(start(item.global[0] + 1));
        for (int entry = within(start(item.global[0])); entry < last; ++entry) {
          sum = yoke::fma(factors(place(entry)), elements(place(entry)), sum);
        }
        sums(item) = sum;
      });
    }
    block.for_each(no_barrier, [&](const Item<1>& item) {
      const Index row = item.global[0];
      if (row < rows) product.y(row) = epilogue(sums(item), &product.y(row));
    });
  }
};

void check_spmv_shapes(const Extents<2>& extents, const Operand& x, const Operand& y) {
  if (extents[1] == x.size() && extents[0] == y.size()) return;
  fail("spmv: A is ", shape_text(extents.data(), 2), ", ", describe_shape(x), " and ",
       describe_shape(y), "; x must have A's columns and y its rows");
}

template <SparseIndex I>
void check_csr(const ExecutionSpace& exec, const CsrOperands& a) {
  check_lengths(a);
  const Checks checks(exec, csr_label);
  checks.same_shape(a.columns, a.values);
  for (const Operand* part : {&a.row_starts, &a.columns, &a.values}) checks.reachable(*part);
  exec.backend().refuse_while_recording(csr_label, "checking a matrix");

  const auto* starts = static_cast<const I*>(a.row_starts.data);
  const auto* columns = static_cast<const I*>(a.columns.data);
  const Index rows = a.extents[0];
  const Index width = a.extents[1];
  const Index entries = a.columns.size();
  const Index first = a.first;
  // One pass over the row starts, and then the columns.
  const Index bad = parallel_reduce(
      exec, csr_label, rows + 1 + entries, Min<Index>{}, YOKE_KERNEL((Index i) {
        if (i > rows) {
          const Index column = columns[i - rows - 1];
          return column >= first && column - first < width ? highest<Index> : i;
        }
        const bool rises = i == 0 ? starts[i] == first : starts[i] >= starts[i - 1];
        const Index end = first + entries;
        return rises && (i < rows ? starts[i] <= end : starts[i] == end) ? highest<Index> : i;
      }));
  if (bad == highest<Index>) return;
  if (bad <= rows) {
    fail(csr_label, ": row_starts(", first + bad, ") is ",
         element_of(exec, dense_view<const I>(a.row_starts), bad), "; row starts must go from ",
         first, " to the number of entries", first == 0 ? "" : " plus 1", ", ", first + entries,
         ", and never fall");
  }
  fail(csr_label, ": columns(", first + bad - rows - 1, ") is ",
       element_of(exec, dense_view<const I>(a.columns), bad - rows - 1), ", but the matrix has ",
       width, " columns, counted from ", first);
}

template <Real T, SparseIndex I>
void spmv(const ExecutionSpace& exec, const ScalarOperand<T>& alpha, const CsrOperands& a,
          const Operand& x, const ScalarOperand<T>& beta, const Operand& y) {
  check_spmv_shapes(a.extents, x, y);
  const Checks checks(exec, "spmv");
  for (const Operand* input : {&a.row_starts, &a.columns, &a.values, &x}) {
    checks.separate_input(*input, y);
  }
  checks.writable(y);

  const CsrProduct<T, I> product{checks.scalar<T>(alpha, y),
                                 checks.scalar<T>(beta, y),
                                 static_cast<const I*>(a.row_starts.data),
                                 static_cast<const I*>(a.columns.data),
                                 static_cast<const T*>(a.values.data),
                                 a.first,
                                 strided_view<const T, 1>(x),
                                 strided_view<T, 1>(y)};
  if (exec.backend().is_synchronous()) return parallel_for(exec, "spmv", y.size(), product);
  using Streamed = StreamedCsrProduct<T, I>;
  const Grid<1> grid({ceil_div(y.size(), Streamed::items)}, {Streamed::items});
  const Index scratch = Streamed::place(Streamed::chunk);
  parallel_blocks(exec, "spmv", grid.with_scratch<T>(2 * scratch), Streamed{product});
}

template void check_csr<std::int32_t>(const ExecutionSpace&, const CsrOperands&);
template void check_csr<std::int64_t>(const ExecutionSpace&, const CsrOperands&);
#define YOKE_SPMV(T, I) template decltype(spmv<T, I>) spmv<T, I>;
YOKE_DETAIL_FOR_EACH_REAL(YOKE_SPMV, std::int32_t)
YOKE_DETAIL_FOR_EACH_REAL(YOKE_SPMV, std::int64_t)

}  // namespace yoke::detail
