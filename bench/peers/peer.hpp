#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/operations.hpp"

namespace yoke::bench {

/// Another way to do some of the cases, on the same arrays and the same queue.
struct Peer {
  std::string name;

  /// Empty if the peer lacks the operation. The stage's arrays are in the order of yoke's
  /// arguments.
  std::function<std::function<void()>(const Case&, const Stage&)> bind;

  /// Whether it has threads of its own, which spin for a while after each call.
  bool spins = false;

  /// If set, restates the peer's outputs in yoke's terms. It is not timed.
  std::function<void(const Case&, const Stage&)> restate = nullptr;

  /// If not, it only sets a pace, and its outputs are not compared.
  bool same_work = true;
};

using BindPeer = std::function<void()> (*)(const Case&, const Stage&);

inline auto either_type(BindPeer f32, BindPeer f64) {
  return [=](const Case& what, const Stage& stage) -> std::function<void()> {
    if (what.type != Type::f32 && what.type != Type::f64) return {};
    return (what.type == Type::f32 ? f32 : f64)(what, stage);
  };
}

inline Index elements(const Shape& shape) {
  Index count = 1;
  for (const Index side : shape) count *= side;
  return count;
}

/// Users' kernels, for the peers below to face.
std::vector<Operation> lambda_operations();

/// Operations that start or end in host memory.
std::vector<Operation> host_operations();

/// yoke's own tuned operation, the one that is not exact, or the product with a CsrMatrix.
Peer built_in_peer();

/// yoke's `copy`, `sum` or `axpy` of a dense vector, beside strided operations and `convolve`.
Peer dense_peer();

/// yoke itself on one thread, for the vector operations that `openmp_peer` has.
Peer one_thread_peer();

Peer openmp_peer();

/// The C library's scalar functions.
Peer glibc_peer();

/// SLEEF's vector functions, if this build found them.
std::optional<Peer> sleef_peer();

/// Its parallel mode's sorts.
Peer libstdcxx_peer();

/// A shape in a BLAS's 32-bit integers. Throws if it does not fit.
std::vector<int> blas_sides(const Shape& shape);

/// The peers for a `cuda` space that this build found.
std::vector<Peer> gpu_peers(const ExecutionSpace& exec);

/// Kokkos, if this build found one for the space's kind of processor.
std::optional<Peer> kokkos_peer(const ExecutionSpace& exec);

/// MKL's inspected CSR product. Empty for another case, or if `library` is not MKL.
std::function<void()> bind_mkl_sparse(void* library, const Case& what, const Stage& stage);

/// The CBLAS in a shared library, on as many threads as the space. Throws if it cannot be loaded.
Peer load_cblas(const std::string& library);

}  // namespace yoke::bench
