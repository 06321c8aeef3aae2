// Raw OpenMP loops, which the build compiles for its own machine.

#include "peer.hpp"

namespace yoke::bench {
namespace {

template <class T>
void axpy(int threads, Index n, T a, const T* __restrict x, T* __restrict y) {
#pragma omp parallel for simd num_threads(threads) schedule(static)
  for (Index i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}

template <class T>
void stencil(int threads, Index planes, Index rows, Index row, const T* __restrict u,
             T* __restrict w) {
  const Index plane = rows * row;
#pragma omp parallel for collapse(2) num_threads(threads) schedule(static)
  for (Index i = 1; i < planes - 1; ++i) {
    for (Index j = 1; j < rows - 1; ++j) {
      const Index first = i * plane + j * row;
#pragma omp simd
      for (Index at = first + 1; at < first + row - 1; ++at) {
        w[at] = seven_points(u[at], u[at - plane], u[at + plane], u[at - row], u[at + row],
                             u[at - 1], u[at + 1]);
      }
    }
  }
}

template <class T>
void sum(int threads, Index n, const T* x, T* result) {
  T total = 0;
#pragma omp parallel for simd num_threads(threads) schedule(static) reduction(+ : total)
  for (Index i = 0; i < n; ++i) total += x[i];
  *result = total;
}

template <class T>
std::function<void()> bind(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  const int threads = stage.exec().threads();
  const Shape shape = what.shape;
  if (name == "fill" || name == "scale") return {};  // They have no second array.
  const T* x = stage.data<T>(0);
  T* y = stage.data<T>(1);
  if (name == "axpy_lambda" || name == "launch") {
    return [=, n = shape[0]] { axpy(threads, n, static_cast<T>(alpha), x, y); };
  }
  if (name == "stencil") return [=] { stencil(threads, shape[0], shape[1], shape[2], x, y); };
  if (name == "reduce" || name == "reduce_3d") {
    return [=, n = elements(shape)] { sum(threads, n, x, y); };
  }
  return {};
}

}  // namespace

Peer openmp_peer() { return {"OpenMP", either_type(bind<float>, bind<double>)}; }

}  // namespace yoke::bench
