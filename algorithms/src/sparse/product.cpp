// A SparseMatrix's sizes, and its product with a vector.

#include "storage.hpp"
#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail {
namespace {

template <class T, class Visit>
void for_each_array(const SparseStorage<T>& a, const Visit& visit) {
  [&](const auto&... arrays) { (visit(arrays), ...); }(
      a.lengths, a.slice_starts, a.slice_bases, a.slice_models, a.long_rows, a.long_starts,
      a.first_leaves, a.leaf_owners, a.columns, a.values, a.assembly.order, a.assembly.starts);
}

}  // namespace

template <Real T>
Extents<2> Sparse<T>::extents(const Owner& a) {
  return storage_of(sparse_label, a).extents;
}

template <Real T>
Index Sparse<T>::entries(const Owner& a) {
  return storage_of(sparse_label, a).entries;
}

template <Real T>
Index Sparse<T>::bytes(const Owner& a) {
  Index total = 0;
  for_each_array(storage_of(sparse_label, a),
                 [&](const auto& array) { total += array.size() * Index{sizeof(*array.data())}; });
  return total;
}

template <Real T>
void Sparse<T>::used_on(const Owner& a, const ExecutionSpace& other) {
  for_each_array(storage_of("used_on", a), [&](const auto& array) { array.used_on(other); });
}

template <Real T>
void Sparse<T>::multiply(const ExecutionSpace& exec, const ScalarOperand<T>& alpha,
                         const Owner& owner, const Operand& x, const ScalarOperand<T>& beta,
                         const Operand& y) {
  const SparseStorage<T>& a = reachable_storage(exec, "spmv", owner);
  check_spmv_shapes(a.extents, x, y);
  const Checks checks(exec, "spmv");
  checks.separate_input(x, y);
  checks.writable(y);
  const LongRows long_rows = a.long_part();
  SpmvJob<T> job{checks.scalar<T>(alpha, y),
                 checks.scalar<T>(beta, y),
                 a.slices(),
                 long_rows,
                 a.columns.data(),
                 a.values.data(),
                 static_cast<const T*>(x.data),
                 static_cast<T*>(y.data),
                 x.strides[0],
                 y.strides[0],
                 nullptr};
  if (y.size() == 0) return;
  Array<T> leaf_sums;
  if (long_rows.leaves > long_rows.count) {
    leaf_sums = Array<T>(uninitialized, exec, {long_rows.leaves}, "spmv");
    job.leaf_sums = leaf_sums.data();
  }
  dispatch(exec.backend(), "spmv", job);
}

#define YOKE_PRODUCT(T, ...)                                                                      \
  template Extents<2> Sparse<T>::extents(const Owner&);                                           \
  template Index Sparse<T>::entries(const Owner&);                                                \
  template Index Sparse<T>::bytes(const Owner&);                                                  \
  template void Sparse<T>::used_on(const Owner&, const ExecutionSpace&);                          \
  template void Sparse<T>::multiply(const ExecutionSpace&, const ScalarOperand<T>&, const Owner&, \
                                    const Operand&, const ScalarOperand<T>&, const Operand&);
YOKE_DETAIL_FOR_EACH_REAL(YOKE_PRODUCT)

}  // namespace yoke::detail
