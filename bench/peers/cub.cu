#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_transform.cuh>

#include "gpu_peers.hpp"

namespace yoke::bench {
namespace {

template <class T>
struct Constant {
  __device__ T operator()() const { return static_cast<T>(alpha); }
};

/// a·x, or a·x + b·y. One functor for several operations spares the build, and costs no time.
template <class T>
struct Linear {
  T a;
  T b = 0;

  __device__ T operator()(T x) const { return a * x; }
  __device__ T operator()(T x, T y) const { return yoke::fma(a, x, b * y); }
};

template <class T>
struct Magnitude {
  __host__ __device__ T operator()(T x) const { return detail::magnitude(x); }
};

template <class T>
struct Product {
  __device__ T operator()(T x, T y) const { return x * y; }

  template <class Pair>
  __host__ __device__ T operator()(const Pair& pair) const {
    return thrust::get<0>(pair) * thrust::get<1>(pair);
  }
};

template <class T>
std::function<void()> bind_vector(std::string_view name, int n, const Stage& stage) {
  cudaStream_t stream = cuda_stream(stage.exec());
  const auto at = [&](std::size_t place) { return stage.data<T>(place); };
  const auto transform = [&](auto formula, T* output, auto... inputs) -> std::function<void()> {
    return [=] {
      check_cuda(cub::DeviceTransform::Transform(::cuda::std::make_tuple(inputs...), output, n,
                                                 formula, stream));
    };
  };
  constexpr auto a = static_cast<T>(alpha);
  using Formula = Linear<T>;
  if (name == "fill") return transform(Constant<T>{}, at(0));
  if (name == "copy") return transform(Formula{1}, at(1), at(0));
  if (name == "scale") return transform(Formula{static_cast<T>(scale_factor)}, at(0), at(0));
  if (name == "add") return transform(Formula{1, 1}, at(2), at(0), at(1));
  if (name == "multiply") return transform(Product<T>{}, at(2), at(0), at(1));
  if (name == "axpy") return transform(Formula{a, 1}, at(1), at(0), at(1));
  if (name == "axpby") return transform(Formula{a, 1 - a}, at(1), at(0), at(1));
  if (name == "triad") return transform(Formula{a, 1}, at(2), at(0), at(1));
  return {};
}

template <class T>
std::function<void()> bind_reduction(std::string_view name, int n, const Stage& stage) {
  using Reduce = cub::DeviceReduce;
  cudaStream_t stream = cuda_stream(stage.exec());
  const auto at = [&](std::size_t place) { return stage.data<T>(place); };
  const auto reduce = [&](auto terms, T* result, auto combine, T identity) {
    return with_workspace(stage, [=](void* workspace, std::size_t& bytes) {
      return Reduce::Reduce(workspace, bytes, terms, result, n, combine, identity, stream);
    });
  };
  const auto reduce_magnitudes = [&](auto combine) {
    return with_workspace(stage,
                          [=, x = at(0), result = at(1)](void* workspace, std::size_t& bytes) {
                            return Reduce::TransformReduce(workspace, bytes, x, result, n, combine,
                                                           Magnitude<T>{}, T{0}, stream);
                          });
  };
  const ::cuda::std::plus<> add;
  if (name == "sum" || name.starts_with("reduce")) return reduce(at(0), at(1), add, 0);
  if (name == "minimum") return reduce(at(0), at(1), ::cuda::minimum<>{}, detail::highest<T>);
  if (name == "maximum") return reduce(at(0), at(1), ::cuda::maximum<>{}, detail::lowest<T>);
  if (name == "norm1") return reduce_magnitudes(add);
  if (name == "norm_max") return reduce_magnitudes(::cuda::maximum<>{});
  if (name == "dot") {
    const auto pairs = thrust::make_zip_iterator(at(0), at(1));
    return reduce(thrust::make_transform_iterator(pairs, Product<T>{}), at(2), add, 0);
  }
  if (name != "argmax_abs") return {};
  const auto magnitudes = thrust::make_transform_iterator(at(0), Magnitude<T>{});
  const auto largest = std::make_shared<Array<T, 0>>(stage.exec(), Extents<0>{});
  return with_workspace(
      stage, [=, index = stage.data<Index>(1)](void* workspace, std::size_t& bytes) {
        return Reduce::ArgMax(workspace, bytes, magnitudes, largest->data(), index, n, stream);
      });
}

template <class T>
std::function<void()> bind_segmented(Index segments, const Stage& stage) {
  return with_workspace(
      stage, [=, offsets = stage.data<int>(0), x = stage.data<T>(1), sums = stage.data<T>(2),
              stream = cuda_stream(stage.exec())](void* workspace, std::size_t& bytes) {
        return cub::DeviceSegmentedReduce::Sum(workspace, bytes, x, sums, segments, offsets,
                                               offsets + 1, stream);
      });
}

template <class T>
std::function<void()> bind(const Case& what, const Stage& stage) {
  const Family* family = what.operation->family;
  if (family == &segment_family) return bind_segmented<T>(what.shape[0], stage);
  if (family == &particle_family || family == &cell_family) return bind_cub_sorts(what, stage);
  if (family != &vector_family && family != &cube_family) return {};
  const std::string_view name = what.operation->name;
  const int n = blas_sides({elements(what.shape)})[0];  // 32-bit offsets are CUB's fastest.
  if (name == "scan") {
    return with_workspace(
        stage, [=, x = stage.data<T>(0), y = stage.data<T>(1), stream = cuda_stream(stage.exec())](
                   void* workspace, std::size_t& bytes) {
          return cub::DeviceScan::InclusiveSum(workspace, bytes, x, y, n, stream);
        });
  }
  const auto vector = bind_vector<T>(name, n, stage);
  return vector ? vector : bind_reduction<T>(name, n, stage);
}

}  // namespace

Peer cub_peer() { return {"CUB", either_type(bind<float>, bind<double>)}; }

}  // namespace yoke::bench
