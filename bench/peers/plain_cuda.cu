// CUDA kernels as they are written by hand, with restrict pointers and without shared memory.

#include <cuda_runtime.h>

#include <limits>

#include "applications/applications.hpp"
#include "c_functions.hpp"
#include "common/timing.hpp"
#include "gpu_peers.hpp"

namespace yoke::bench {
namespace {

using detail::ceil_div;

template <class T>
__global__ void axpy_kernel(Index n, T a, const T* __restrict__ x, T* __restrict__ y) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] = yoke::fma(a, x[i], y[i]);
}

/// A thread goes through `Planes` planes, and keeps its column's last two values in registers.
/// Its lanes start at the row's first element, so that they are aligned.
template <class T, int Planes>
__global__ void stencil_kernel(int planes, int rows, int row, const T* __restrict__ u,
                               T* __restrict__ w) {
  const auto k = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto j = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y) + 1;
  const auto first = static_cast<int>(blockIdx.z) * Planes + 1;
  if (k < 1 || k >= row - 1 || j >= rows - 1) return;
  const Index plane = Index{rows} * row;
  Index at = first * plane + Index{j} * row + k;
  T below = u[at - plane];
  T here = u[at];
  const auto step = [&] {
    const T above = u[at + plane];
    w[at] = seven_points(here, below, above, u[at - row], u[at + row], u[at - 1], u[at + 1]);
    below = here;
    here = above;
    at += plane;
  };
  if (first + Planes < planes) {
#pragma unroll
    for (int i = 0; i < Planes; ++i) step();
  } else {
    for (int i = first; i < planes - 1; ++i) step();
  }
}

template <Function Name, class T>
__global__ void function_kernel(Index n, const __grid_constant__ Arguments<T> arguments,
                                const T* __restrict__ x, T* __restrict__ y) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = arguments.total(x[i], [](T first, T second) { return c_function<Name>(first, second); });
  }
}

template <class T>
__global__ void scatter_kernel(Index n, const int* __restrict__ cell_of,
                               const T* __restrict__ terms, T* __restrict__ sums) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sums + cell_of[i], terms[i]);
}

template <class T>
__global__ void gather_kernel(Index n, const int* __restrict__ order, const T* __restrict__ from,
                              T* __restrict__ to) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[order[i]];
}

template <class... Parameters>
std::function<void()> launcher(const Stage& stage, void (*kernel)(Parameters...), dim3 grid,
                               dim3 block, std::type_identity_t<Parameters>... arguments) {
  return [=, stream = cuda_stream(stage.exec())]() mutable {
    void* addresses[] = {&arguments...};
    check_cuda(cudaLaunchKernel(kernel, grid, block, addresses, 0, stream));
  };
}

/// Times every block shape and depth on this very case, and keeps the fastest.
template <class T>
std::function<void()> best_stencil(const Shape& shape, const Stage& stage) {
  constexpr Index most_grid_side = 65535;
  const std::vector<int> sides = blas_sides(shape);
  for (const int side : sides) {
    if (side < 3 || side > most_grid_side) return {};
  }
  std::function<void()> best;
  double best_seconds = std::numeric_limits<double>::infinity();
  const auto consider = [&](auto kernel, int planes) {
    for (const dim3 block :
         {dim3(32, 4), dim3(32, 8), dim3(64, 2), dim3(64, 4), dim3(64, 8), dim3(128, 1),
          dim3(128, 2), dim3(128, 4), dim3(256, 1), dim3(256, 2)}) {
      const dim3 grid(static_cast<unsigned>(ceil_div(sides[2] - 1, block.x)),
                      static_cast<unsigned>(ceil_div(sides[1] - 2, block.y)),
                      static_cast<unsigned>(ceil_div(sides[0] - 2, planes)));
      const auto run = launcher(stage, kernel, grid, block, sides[0], sides[1], sides[2],
                                stage.data<T>(0), stage.data<T>(1));
      const double seconds = measure(stage.exec(), run, 0).seconds;
      if (seconds < best_seconds) best = run;
      best_seconds = detail::smaller(best_seconds, seconds);
    }
  };
  consider(stencil_kernel<T, 1>, 1);
  consider(stencil_kernel<T, 2>, 2);
  consider(stencil_kernel<T, 4>, 4);
  consider(stencil_kernel<T, 8>, 8);
  consider(stencil_kernel<T, 16>, 16);
  return best;
}

template <class T>
std::function<void()> bind(const Case& what, const Stage& stage) {
  if (const auto twin = bind_cuda_application(what, stage)) return twin;
  constexpr unsigned threads = 256;
  const std::string_view name = what.operation->name;
  if (name == "stencil") return best_stencil<T>(what.shape, stage);
  if (name == "upload" || name == "download") {
    return [from = stage.data<T>(0), to = stage.data<T>(1), bytes = what.shape[0] * sizeof(T)] {
      check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
      check_cuda(
          cudaStreamSynchronize(nullptr));  // An upload's last piece may still be on its way.
    };
  }
  const Index n = what.shape[0];
  const auto for_each = [&](auto kernel, auto... arguments) {
    return launcher(stage, kernel, static_cast<unsigned>(ceil_div(n, threads)), threads, n,
                    arguments...);
  };
  if (name == "axpy_lambda" || name == "launch") {
    return for_each(axpy_kernel<T>, static_cast<T>(alpha), stage.data<T>(0), stage.data<T>(1));
  }
  if (name == "gather") {
    return for_each(gather_kernel<T>, stage.data<int>(0), stage.data<T>(1), stage.data<T>(2));
  }
  if (name == "scatter_sum") {
    T* const sums = stage.data<T>(2);
    return [sums, bytes = what.shape[1] * sizeof(T), stream = cuda_stream(stage.exec()),
            add = for_each(scatter_kernel<T>, stage.data<int>(0), stage.data<T>(1), sums)] {
      check_cuda(cudaMemsetAsync(sums, 0, bytes, stream));
      add();
    };
  }
  return with_function(name, [&](auto function) {
    constexpr Function which = decltype(function)::value;
    return for_each(function_kernel<which, T>, Arguments<T>(which), stage.data<T>(0),
                    stage.data<T>(1));
  });
}

}  // namespace

Peer plain_cuda_peer() { return {"CUDA", either_type(bind<float>, bind<double>)}; }

}  // namespace yoke::bench
