// CsrMatrix: its checks and its product.

#include "storage.hpp"
#include "yoke/backends/compressed_rows.hpp"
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
                                 a.values.size(),
                                 a.first,
                                 strided_view<const T, 1>(x),
                                 strided_view<T, 1>(y)};
  if (exec.kind() != BackendKind::cuda || y.size() == 0)
    return parallel_for(exec, "spmv", y.size(), product);
  submit(exec.backend(), "spmv", 0, cuda::multiply_rows<T, I>, product);
}

template void check_csr<std::int32_t>(const ExecutionSpace&, const CsrOperands&);
template void check_csr<std::int64_t>(const ExecutionSpace&, const CsrOperands&);
#define YOKE_SPMV(T, I) template decltype(spmv<T, I>) spmv<T, I>;
YOKE_DETAIL_FOR_EACH_CSR(YOKE_SPMV)

}  // namespace yoke::detail
