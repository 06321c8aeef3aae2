// Small products, where planning and packing would cost more than the arithmetic. B is copied to
// rows of whole vectors on the stack, and four rows of C are summed at a time.

#include "kernels.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

constexpr int rows_at_once = 4;

template <class T>
constexpr Index pitch = round_up(most_small_side, width<T>);

/// The rows of C from `top`, in one vector of columns from `left`.
template <class T>
HWY_INLINE void multiply_patch(const ProductJob<T>& job, const Scaling<T>& scaling, const T* b,
                               Index top, Index left) {
  const Index rows = smaller(job.c.rows - top, Index{rows_at_once});
  const Index depth = scaling.alpha == 0 ? 0 : job.a.columns;
  Vector<T> sums[rows_at_once];
  for (Vector<T>& sum : sums) sum = splat(T{0});
  for (Index k = 0; k < depth; ++k) {
    const Vector<T> line = load(b + k * pitch<T> + left);
#pragma GCC unroll 4
    for (Index i = 0; i < rows_at_once; ++i) {
      sums[i] = fused(splat(*job.a.at(top + smaller(i, rows - 1), k)), line, sums[i]);
    }
  }
  T values[rows_at_once][width<T>];
  for (int i = 0; i < rows_at_once; ++i) store(sums[i], values[i]);
  const Index columns = smaller(job.c.columns - left, Index{width<T>});
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j) {
      T* c = job.c.at(top + i, left + j);
      *c = scaling(values[i][j], c);
    }
  }
}

template <class T>
void run(const ProductJob<T>& job, Index begin, Index end) {
  const Scaling<T> scaling(job);
  const Index depth = scaling.alpha == 0 ? 0 : job.a.columns;
  alignas(cache_line_bytes) T b[most_small_side * pitch<T>] = {};
  for (Index number = begin; number < end; ++number) {
    const ProductJob<T> member = job.members(number);
    for (Index k = 0; k < depth; ++k) {
      T* line = b + k * pitch<T>;
      if (job.b.column_stride != 1) {
        for (Index j = 0; j < job.c.columns; ++j) line[j] = *member.b.at(k, j);
        continue;
      }
      for (Index j = 0; j < job.c.columns; j += width<T>) {
        store(load_first(member.b.at(k, j), smaller(job.c.columns - j, Index{width<T>})), line + j);
      }
    }
    for (Index top = 0; top < job.c.rows; top += rows_at_once) {
      for (Index left = 0; left < job.c.columns; left += width<T>) {
        multiply_patch(member, scaling, b, top, left);
      }
    }
  }
}

}  // namespace

void small_gemms(const ProductJob<float>& job, Index begin, Index end) { run(job, begin, end); }
void small_gemms(const ProductJob<double>& job, Index begin, Index end) { run(job, begin, end); }

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();
