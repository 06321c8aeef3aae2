// Raw OpenMP loops, which the build compiles for its own machine.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "applications/applications.hpp"

namespace yoke::bench {
namespace {

template <class T>
void axpy(int threads, Index n, T a, const T* __restrict x, T* __restrict y) {
#pragma omp parallel for simd num_threads(threads) schedule(static)
  for (Index i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}

template <class T>
void copy(int threads, Index n, const T* __restrict x, T* __restrict y) {
#pragma omp parallel for simd num_threads(threads) schedule(static)
  for (Index i = 0; i < n; ++i) y[i] = x[i];
}

template <class T>
void triad(int threads, Index n, T a, const T* __restrict x, const T* __restrict y,
           T* __restrict z) {
#pragma omp parallel for simd num_threads(threads) schedule(static)
  for (Index i = 0; i < n; ++i) z[i] = a * x[i] + y[i];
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
T dot(int threads, Index n, const T* x, const T* y) {
  T total = 0;
#pragma omp parallel for simd num_threads(threads) schedule(static) reduction(+ : total)
  for (Index i = 0; i < n; ++i) total += x[i] * y[i];
  return total;
}

/// It does not guard against overflow, as yoke and a BLAS do.
template <class T>
T norm2(int threads, Index n, const T* x) {
  T total = 0;
#pragma omp parallel for simd num_threads(threads) schedule(static) reduction(+ : total)
  for (Index i = 0; i < n; ++i) total += x[i] * x[i];
  return std::sqrt(total);
}

template <class T>
void gemv(int threads, Index m, Index n, const T* a, const T* x, T* y) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (Index i = 0; i < m; ++i) {
    T total = 0;
#pragma omp simd reduction(+ : total)
    for (Index j = 0; j < n; ++j) total += a[i * n + j] * x[j];
    y[i] = static_cast<T>(alpha) * total;
  }
}

/// Threads draw ever smaller runs of segments, which evens out all but a huge one.
template <class T>
void segmented(int threads, Index segments, const int* offsets, const T* x, T* sums) {
#pragma omp parallel for num_threads(threads) schedule(guided)
  for (Index s = 0; s < segments; ++s) {
    T total = 0;
#pragma omp simd reduction(+ : total)
    for (Index i = offsets[s]; i < offsets[s + 1]; ++i) total += x[i];
    sums[s] = total;
  }
}

/// A is stored by columns.
template <class T>
void gemv_transposed(int threads, Index m, Index n, const T* __restrict a, const T* __restrict x,
                     T* __restrict y) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int part = 0; part < threads; ++part) {
    const Index begin = m * part / threads;
    const Index end = m * (part + 1) / threads;
    std::fill(y + begin, y + end, T{0});
    for (Index j = 0; j < n; ++j) {
      const T factor = static_cast<T>(alpha) * x[j];
#pragma omp simd
      for (Index i = begin; i < end; ++i) y[i] += a[j * m + i] * factor;
    }
  }
}

template <class T>
void scatter_sum(int threads, Index n, Index cells, const int* cell_of, const T* terms, T* sums) {
#pragma omp parallel num_threads(threads)
  {
#pragma omp for simd schedule(static)
    for (Index cell = 0; cell < cells; ++cell) sums[cell] = 0;
#pragma omp for schedule(static)
    for (Index i = 0; i < n; ++i) {
#pragma omp atomic
      sums[cell_of[i]] += terms[i];
    }
  }
}

template <class T>
void gather(int threads, Index n, const int* order, const T* __restrict from, T* __restrict to) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (Index i = 0; i < n; ++i) to[i] = from[order[i]];
}

/// Each thread counts its share, and then writes it.
template <class T>
Index compact(int threads, Index n, const T* x, int* indices) {
  std::vector<Index> starts(threads + 1);
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int part = 0; part < threads; ++part) {
    starts[part + 1] = std::count_if(x + n * part / threads, x + n * (part + 1) / threads,
                                     [](T value) { return value > 0; });
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int part = 0; part < threads; ++part) {
    for (Index i = n * part / threads, next = starts[part], end = starts[part + 1]; next < end;
         ++i) {
      indices[next] = static_cast<int>(i);
      next += x[i] > 0 ? 1 : 0;
    }
  }
  return starts.back();
}

template <class T>
void csr_product(int threads, Index rows, const int* starts, const int* columns, const T* values,
                 const T* x, T* y) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (Index row = 0; row < rows; ++row) {
    T sum = 0;
    for (int e = starts[row]; e < starts[row + 1]; ++e) sum += values[e] * x[columns[e]];
    y[row] = sum;
  }
}

template <class T>
std::function<void()> bind(const Case& what, const Stage& stage) {
  static constexpr auto a = static_cast<T>(alpha);
  const std::string_view name = what.operation->name;
  if (const auto twin = bind_openmp_application(what, stage)) return twin;
  const int threads = stage.exec().threads();
  const Shape shape = what.shape;
  const Index n = elements(shape);
  const auto with_two = [&](const auto& run) -> std::function<void()> {
    return [run, x = stage.data<T>(0), y = stage.data<T>(1)] { run(x, y); };
  };
  const auto with_three = [&](const auto& run) {
    return with_two([run, z = stage.data<T>(2)](T* x, T* y) { run(x, y, z); });
  };
  if (name == "axpy" || name == "axpy_lambda" || name == "launch") {
    return with_two([=](T* x, T* y) { axpy(threads, n, a, x, y); });
  }
  if (name == "copy") return with_two([=](T* x, T* y) { copy(threads, n, x, y); });
  if (name == "triad") return with_three([=](T* x, T* y, T* z) { triad(threads, n, a, x, y, z); });
  if (name == "dot") return with_three([=](T* x, T* y, T* z) { *z = dot(threads, n, x, y); });
  if (name == "norm2") return with_two([=](T* x, T* y) { *y = norm2(threads, n, x); });
  if (name == "gemv" || name == "gemv_transposed") {
    return with_three(
        [=, run = name == "gemv" ? gemv<T> : gemv_transposed<T>](T* matrix, T* x, T* y) {
          run(threads, shape[0], shape[1], matrix, x, y);
        });
  }
  if (what.operation->family == &segment_family) {
    return [=, offsets = stage.data<int>(0), x = stage.data<T>(1), sums = stage.data<T>(2)] {
      segmented(threads, shape[0], offsets, x, sums);
    };
  }
  if (name.starts_with("sparse_")) {
    return [=, starts = stage.data<int>(0), columns = stage.data<int>(1), values = stage.data<T>(2),
            x = stage.data<T>(3),
            y = stage.data<T>(4)] { csr_product(threads, n, starts, columns, values, x, y); };
  }
  if (name == "scatter_sum" || name == "gather") {
    return [=, indices = stage.data<int>(0), x = stage.data<T>(1), y = stage.data<T>(2),
            gathers = name == "gather"] {
      gathers ? gather(threads, n, indices, x, y)
              : scatter_sum(threads, shape[0], shape[1], indices, x, y);
    };
  }
  if (name == "compact") {
    return [=, x = stage.data<T>(0), indices = stage.data<int>(1), count = stage.data<Index>(2)] {
      *count = compact(threads, n, x, indices);
    };
  }
  if (name == "stencil") {
    return with_two([=](T* u, T* w) { stencil(threads, shape[0], shape[1], shape[2], u, w); });
  }
  if (name == "reduce" || name == "reduce_3d") {
    return with_two([=](T* x, T* y) { sum(threads, n, x, y); });
  }
  return {};
}

}  // namespace

Peer openmp_peer() { return {"OpenMP", either_type(bind<float>, bind<double>)}; }

}  // namespace yoke::bench
