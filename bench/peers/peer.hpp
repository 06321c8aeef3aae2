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
};

/// A shape in a BLAS's 32-bit integers. Throws if it does not fit.
std::vector<int> blas_sides(const Shape& shape);

/// The peers for a `cuda` space that this build found.
std::vector<Peer> gpu_peers(const ExecutionSpace& exec);

/// The CBLAS in a shared library. Throws if it cannot be loaded.
Peer load_cblas(const std::string& library);

}  // namespace yoke::bench
