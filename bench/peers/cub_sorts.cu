// CUB's radix sort and selection. A sort in place copies its input first, as yoke's does.

#include <thrust/iterator/counting_iterator.h>

#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include "gpu_peers.hpp"

namespace yoke::bench {
namespace {

constexpr int threads_per_block = 256;

__global__ void number_kernel(int n, int* numbers) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) numbers[i] = i;
}

__global__ void starts_kernel(int n, int cells, const int* __restrict__ sorted,
                              int* __restrict__ starts) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i > n) return;
  const int last = i < n ? sorted[i] : cells;
  for (int cell = i > 0 ? sorted[i - 1] + 1 : 0; cell <= last; ++cell) starts[cell] = i;
}

template <class T>
std::shared_ptr<Array<T>> spare(const Stage& stage, int n) {
  return std::make_shared<Array<T>>(stage.exec(), Extents<1>(n));
}

template <class Key, bool HasValues>
std::function<void()> bind_in_place(int n, const Stage& stage) {
  const auto other_keys = spare<Key>(stage, n);
  const auto other_values = spare<int>(stage, HasValues ? n : 0);
  const ExecutionSpace& exec = stage.exec();
  return with_workspace(stage, [=, &stage, stream = cuda_stream(exec)](void* workspace,
                                                                       std::size_t& bytes) {
    const auto move = [&](auto* from, auto* to) {
      if (workspace != nullptr && from != to) {
        copy(exec, view(from, n, MemorySpace::device), view(to, n, MemorySpace::device));
      }
      return to;
    };
    cub::DoubleBuffer<Key> keys(move(stage.data<Key>(0), stage.data<Key>(1)), other_keys->data());
    cudaError_t status = cudaSuccess;
    if constexpr (HasValues) {
      cub::DoubleBuffer<int> values(move(stage.data<int>(2), stage.data<int>(3)),
                                    other_values->data());
      status = cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, values, n, 0,
                                               8 * sizeof(Key), stream);
      move(values.Current(), stage.data<int>(3));
    } else {
      status =
          cub::DeviceRadixSort::SortKeys(workspace, bytes, keys, n, 0, 8 * sizeof(Key), stream);
    }
    move(keys.Current(), stage.data<Key>(1));  // A short sort ends in the second buffer.
    return status;
  });
}

template <class Key>
std::function<void()> bind_order(int n, int bits, const Stage& stage,
                                 const std::shared_ptr<Array<Key>>& sorted, int* order) {
  return with_workspace(
      stage, [=, numbers = spare<int>(stage, n), keys = stage.data<Key>(0),
              stream = cuda_stream(stage.exec())](void* workspace, std::size_t& bytes) {
        if (workspace != nullptr) {
          number_kernel<<<n / threads_per_block + 1, threads_per_block, 0, stream>>>(
              n, numbers->data());
        }
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, sorted->data(),
                                               numbers->data(), order, n, 0, bits, stream);
      });
}

template <class T>
struct IsPositive {
  const T* x;

  __device__ bool operator()(int i) const { return x[i] > 0; }
};

template <class T>
std::function<void()> bind_sorts(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  const std::vector<int> sides = blas_sides(what.shape);
  const int n = sides[0];
  cudaStream_t stream = cuda_stream(stage.exec());
  if (name == "sort") return bind_in_place<T, false>(n, stage);
  if (name == "sort_integers") return bind_in_place<IntegerLike<T>, false>(n, stage);
  if (name == "sort_pairs") return bind_in_place<T, true>(n, stage);
  if (name == "argsort") {
    return bind_order(n, 8 * sizeof(T), stage, spare<T>(stage, n), stage.data<int>(1));
  }
  if (name == "bin") {
    const auto sorted = spare<int>(stage, n);
    const int cells = sides[1];
    const auto bits = static_cast<int>(std::bit_width(detail::larger(cells - 1U, 1U)));
    return [=, starts = stage.data<int>(1),
            sort = bind_order(n, bits, stage, sorted, stage.data<int>(2))] {
      sort();
      starts_kernel<<<n / threads_per_block + 1, threads_per_block, 0, stream>>>(
          n, cells, sorted->data(), starts);
    };
  }
  if (name != "compact") return {};
  return with_workspace(stage, [=, x = stage.data<T>(0), indices = stage.data<int>(1),
                                count = stage.data<Index>(2)](void* workspace, std::size_t& bytes) {
    return cub::DeviceSelect::If(workspace, bytes, thrust::counting_iterator<int>(0), indices,
                                 count, n, IsPositive<T>{x}, stream);
  });
}

}  // namespace

std::function<void()> bind_cub_sorts(const Case& what, const Stage& stage) {
  return either_type(bind_sorts<float>, bind_sorts<double>)(what, stage);
}

}  // namespace yoke::bench
