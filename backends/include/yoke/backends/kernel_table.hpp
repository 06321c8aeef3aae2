#pragma once

// The kernels that a backend compiles. Front functions have checked every argument, and pass no
// empty job except to `reduce`.

#include <type_traits>
#include <variant>

#include "yoke/backends/copy_job.hpp"
#include "yoke/backends/elementwise.hpp"
#include "yoke/backends/products.hpp"
#include "yoke/backends/reductions.hpp"
#include "yoke/core/backend.hpp"
#include "yoke/core/half.hpp"

namespace yoke::detail {

/// What a memory probe does with each element. Which is quickest depends on the machine.
enum class Traffic {
  read,
  write,
  update,               ///< Reads it, and writes it back.
  update_in_one_stream  ///< The same, where a CPU's thread else follows several streams at once.
};

/// A GEMM of 16-bit numbers. It is never a batch.
using HalfProduct =
    std::variant<ProductJob<float, Float16, Float16>, ProductJob<float, Float16, float>,
                 ProductJob<float, BFloat16, BFloat16>, ProductJob<float, BFloat16, float>>;

template <class T>
struct RealKernels {
  void (*elementwise)(Backend&, const ElementwiseJob<T>&);
  void (*reduce)(Backend&, const ReductionJob<T>&);
  void (*gemv)(Backend&, const ProductJob<T>&);
  void (*gemm)(Backend&, const ProductJob<T>&);

  /// Queues a few milliseconds of the fastest arithmetic that `gemm` may use, on registers alone,
  /// and returns the number of operations. Null on `serial` and `sim`.
  double (*arithmetic_probe)(Backend&);
};

struct KernelTable {
  void (*copy)(Backend&, const CopyJob&);
  void (*store)(Backend&, const StoreJob&);

  /// Queues one pass over `count` doubles, a multiple of 2^16. Null on `serial` and `sim`.
  void (*memory_probe)(Backend&, double* data, Index count, Traffic traffic);

  RealKernels<float> floats;
  RealKernels<double> doubles;
  void (*half_gemm)(Backend&, const HalfProduct&);
  const DirectTable* (*direct_table)() = nullptr;

  template <Real T>
  const RealKernels<T>& of() const {
    if constexpr (std::is_same_v<T, float>) {
      return floats;
    } else {
      return doubles;
    }
  }
};

}  // namespace yoke::detail
