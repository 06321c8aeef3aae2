#include "yoke/sparse.hpp"

#include "yoke/backends/products.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/parallel_reduce.hpp"

namespace yoke::detail {
namespace {

constexpr const char* csr = "CsrMatrix";

template <class I>
I fetch(const ExecutionSpace& exec, const Operand& vector, Index i) {
  I value = 0;
  yoke::copy(
      exec,
      View<const I>(Unchecked{}, static_cast<const I*>(vector.data) + i, {1}, {1}, vector.location),
      view(&value, 1));
  return value;
}

void check_lengths(const CsrOperands& a) {
  if (a.extents[0] < 0 || a.extents[1] < 0) {
    fail(csr, ": the matrix is ", shape_text(a.extents.data(), 2), "; no extent may be negative");
  }
  if (a.row_starts.size() - 1 != a.extents[0]) {
    fail(csr, ": the matrix has ", a.extents[0], " rows and ", describe_shape(a.row_starts),
         "; it must have one more");
  }
}

}  // namespace

template <SparseIndex I>
void check_csr(const ExecutionSpace& exec, const CsrOperands& a) {
  check_lengths(a);
  const Checks checks(exec, csr);
  checks.same_shape(a.columns, a.values);
  for (const Operand* part : {&a.row_starts, &a.columns, &a.values}) checks.reachable(*part);
  exec.backend().refuse_while_recording(csr, "checking a matrix");

  const auto* starts = static_cast<const I*>(a.row_starts.data);
  const auto* columns = static_cast<const I*>(a.columns.data);
  const Index rows = a.extents[0];
  const Index width = a.extents[1];
  const Index entries = a.columns.size();
  const Index first = a.first;
  // One pass over the row starts, and then the columns.
  const Index bad = parallel_reduce(
      exec, csr, rows + 1 + entries, Min<Index>{}, YOKE_KERNEL((Index i) {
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
    fail(csr, ": row_starts(", first + bad, ") is ", fetch<I>(exec, a.row_starts, bad),
         "; row starts must go from ", first, " to the number of entries",
         first == 0 ? "" : " plus 1", ", ", first + entries, ", and never fall");
  }
  fail(csr, ": columns(", first + bad - rows - 1, ") is ",
       fetch<I>(exec, a.columns, bad - rows - 1), ", but the matrix has ", width,
       " columns, counted from ", first);
}

template <Real T, SparseIndex I>
void spmv(const ExecutionSpace& exec, const ScalarOperand<T>& alpha, const CsrOperands& a,
          const Operand& x, const ScalarOperand<T>& beta, const Operand& y) {
  if (a.extents[1] != x.size() || a.extents[0] != y.size()) {
    fail("spmv: A is ", shape_text(a.extents.data(), 2), ", ", describe_shape(x), " and ",
         describe_shape(y), "; x must have A's columns and y its rows");
  }
  const Checks checks(exec, "spmv");
  for (const Operand* input : {&a.row_starts, &a.columns, &a.values, &x}) {
    checks.separate_input(*input, y);
  }
  checks.writable(y);

  const Scalar<T> of_sum = checks.scalar<T>(alpha, y);
  const Scalar<T> of_y = checks.scalar<T>(beta, y);
  const auto* starts = static_cast<const I*>(a.row_starts.data);
  const auto* columns = static_cast<const I*>(a.columns.data);
  const auto* values = static_cast<const T*>(a.values.data);
  const auto from = strided_view<const T, 1>(x);
  const auto to = strided_view<T, 1>(y);
  const Index first = a.first;
  parallel_for(exec, "spmv", y.size(), YOKE_KERNEL((Index row) {
                 const Epilogue<T> epilogue(of_sum, of_y);
                 T sum = 0;
                 const Index end = epilogue.alpha == 0 ? 0 : starts[row + 1] - first;
                 for (Index entry = starts[row] - first; entry < end; ++entry) {
                   sum = yoke::fma(values[entry], from(columns[entry] - first), sum);
                 }
                 to(row) = epilogue(sum, &to(row));
               }));
}

template void check_csr<std::int32_t>(const ExecutionSpace&, const CsrOperands&);
template void check_csr<std::int64_t>(const ExecutionSpace&, const CsrOperands&);
#define YOKE_SPMV(T, I) template decltype(spmv<T, I>) spmv<T, I>;
YOKE_DETAIL_FOR_EACH_REAL(YOKE_SPMV, std::int32_t)
YOKE_DETAIL_FOR_EACH_REAL(YOKE_SPMV, std::int64_t)

}  // namespace yoke::detail
