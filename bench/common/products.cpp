#include "operations.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

template <class T, bool Transposed>
Work bind_gemv(Stage& stage, const Shape& shape) {
  const Index m = shape[0];
  const Index n = shape[1];
  const auto stored = stage.input<T, 2>({Transposed ? n : m, Transposed ? m : n});
  const View<const T, 2, Layout::strided> as_stored = stored;
  const auto a = Transposed ? transposed(as_stored) : as_stored;
  const auto x = stage.input<T>({n});
  const auto y = stage.output<T>({m});
  return work<T>(stage, 1, static_cast<double>(a.size() + m + n), 2 * static_cast<double>(a.size()),
                 [=](Exec exec) { gemv(exec, alpha, a, x, 0, y); });
}

template <class T>
using Matrix = View<const T, 2, Layout::strided>;

template <class T>
Matrix<T> factor(Stage& stage, Index rows, Index columns, bool stored_transposed) {
  if (stored_transposed) return transposed(stage.input<T, 2>({columns, rows}));
  return stage.input<T, 2>({rows, columns});
}

template <class T, int Rank, class Run>
Work product_work(const Stage& stage, Index inputs, View<T, Rank> c, Index depth, Run run) {
  return work<T>(stage, 1, static_cast<double>(inputs + c.size()),
                 2 * static_cast<double>(c.size()) * static_cast<double>(depth), run);
}

/// Of dense matrices.
template <class T>
double error_of_product(Exec exec, Matrix<T> a, Matrix<T> b, View<const T, 2> c) {
  const auto wide = [&](const auto& matrix) {
    return widened(exec, view(matrix.data(), matrix.size(), matrix.memory_space()));
  };
  const auto like = [](const Array<double>& values, Matrix<T> matrix) {
    return Matrix<double>(values.data(), matrix.extents(), matrix.strides(), values.memory_space());
  };
  const Array<double> wide_a = wide(a);
  const Array<double> wide_b = wide(b);
  const Array<double> found = wide(c);
  Array<double> exact(uninitialized, exec, found.extents());
  gemm(exec, static_cast<float>(alpha), like(wide_a, a), like(wide_b, b), 0,
       View<double, 2>(exact.data(), c.extents(), exact.memory_space()));
  return relative_difference<double>(exec, found.view(), exact.view());
}

template <class T>
Work bind_typed_gemm(Stage& stage, const Case& what) {
  const Shape& shape = what.shape;
  const Matrix<T> a = factor<T>(stage, shape[0], shape[2], what.a_transposed);
  const Matrix<T> b = factor<T>(stage, shape[2], shape[1], what.b_transposed);
  const Extents<2> sides(shape[0], shape[1]);
  const auto c = what.beta == 0 ? stage.output<T>(sides) : stage.updated<T>(sides);
  Work result = product_work(stage, a.size() + b.size(), c, shape[2],
                             [=, beta = what.beta, math = what.math](Exec exec) {
                               gemm(exec, alpha, a, b, beta, c, math);
                             });
  if constexpr (!std::is_same_v<T, double>) {
    if (Half<T> || what.math == Math::fast) {
      result.error = [=, exec = stage.exec()] { return error_of_product<T>(exec, a, b, c); };
    }
  }
  return result;
}

Work bind_gemm(Stage& stage, const Case& what) {
  switch (what.type) {
    case Type::f32: return bind_typed_gemm<float>(stage, what);
    case Type::f64: return bind_typed_gemm<double>(stage, what);
    case Type::f16: return bind_typed_gemm<Float16>(stage, what);
    default: return bind_typed_gemm<BFloat16>(stage, what);
  }
}

template <class T>
Work bind_matmul(Stage& stage, const Shape& shape) {
  const auto a = stage.input<T, 2>({shape[0], shape[2]});
  const auto b = stage.input<T, 2>({shape[2], shape[1]});
  const auto c = stage.output<T, 2>({shape[0], shape[1]});
  return product_work(stage, a.size() + b.size(), c, shape[2],
                      [=](Exec exec) { matmul(exec, a, b, c); });
}

template <class T>
Work bind_batch(Stage& stage, const Shape& shape) {
  const auto a = stage.input<T, 3>({shape[0], shape[1], shape[3]});
  const auto b = stage.input<T, 3>({shape[0], shape[3], shape[2]});
  const auto c = stage.output<T, 3>({shape[0], shape[1], shape[2]});
  return product_work(stage, a.size() + b.size(), c, shape[3],
                      [=](Exec exec) { gemm_batched(exec, alpha, a, b, 0, c); });
}

}  // namespace

std::vector<Operation> product_operations() {
  return {{"gemv", &gemv_family, true, bind_gemv<float, false>, bind_gemv<double, false>},
          {"gemv_transposed", &gemv_family, false, bind_gemv<float, true>, bind_gemv<double, true>},
          {"gemm", &gemm_family, true, nullptr, nullptr, bind_gemm},
          {"matmul", &gemm_family, false, bind_matmul<float>, bind_matmul<double>},
          {"gemm_batched", &batch_family, false, bind_batch<float>, bind_batch<double>}};
}

}  // namespace yoke::bench
