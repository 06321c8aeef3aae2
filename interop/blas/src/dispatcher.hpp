#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "planner.hpp"
#include "yoke/core/execution_space.hpp"
#include "yoke/core/view.hpp"

namespace yoke::detail::blas {

template <class T>
using MatrixView = View<T, 2, Layout::strided>;

/// C = alpha·A·B + beta·C, in host memory.
template <Real T>
struct Product {
  T alpha;
  MatrixView<const T> a;
  MatrixView<const T> b;
  T beta;
  MatrixView<T> c;
};

/// The spaces of a process, and which of them takes a product. Several threads may use it at once.
class Dispatcher {
 public:
  /// Reads YOKE_BACKEND and YOKE_BLAS_GPU, and throws if one is bad.
  Dispatcher();

  const ExecutionSpace& cpu() const { return cpu_; }

  template <Real T>
  void gemm(const Product<T>& product);

 private:
  enum class Policy { never, if_quicker, always };

  static Policy read_policy();
  void start_gpu();

  /// Returns false, with C untouched, if the GPU could not do it.
  template <Real T>
  bool ran_on_gpu(const Product<T>& product);

  const ExecutionSpace cpu_;
  const Policy policy_;
  std::atomic<bool> gpu_broken_ = false;

  std::mutex mutex_;  // Over the rest, and held through a large product.
  bool gpu_tried_ = false;
  std::optional<ExecutionSpace> gpu_;
  Planner planner_;
};

}  // namespace yoke::detail::blas
