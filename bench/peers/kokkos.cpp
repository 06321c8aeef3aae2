// Users' kernels in Kokkos, with its default policies, as yoke's have yoke's. A build of Kokkos
// with CUDA faces `cuda`, and one with OpenMP alone faces `cpu`.

#include <Kokkos_Core.hpp>
#include <cstdlib>

#include "common/timing.hpp"
#include "peer.hpp"
#include "threads.hpp"

namespace yoke::bench {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Run = std::function<void()>;

template <class Data, class Order = Kokkos::LayoutLeft>
using Unmanaged = Kokkos::View<Data, Order, Space::memory_space, Kokkos::MemoryUnmanaged>;

// NOLINTBEGIN(performance-unnecessary-value-param): an unmanaged View is a pointer and its sizes.
template <class T>
void axpy(const Space& space, Unmanaged<const T*> x, Unmanaged<T*> y) {
  constexpr auto a = static_cast<T>(alpha);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(space, 0, x.size()),
      KOKKOS_LAMBDA(Index i) { y(i) = yoke::fma(a, x(i), y(i)); });
}

template <class T>
void scan(const Space& space, Unmanaged<const T*> x, Unmanaged<T*> y) {
  Kokkos::parallel_scan(
      Kokkos::RangePolicy<Space>(space, 0, x.size()), KOKKOS_LAMBDA(Index i, T & sum, bool last) {
        sum += x(i);
        if (last) y(i) = sum;
      });
}

template <class T>
void sum(const Space& space, Unmanaged<const T*> x, Unmanaged<T> total) {
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Space>(space, 0, x.size()),
      KOKKOS_LAMBDA(Index i, T & part) { part += x(i); }, total);
}

template <Kokkos::Iterate Walk, class In, class Out>
void stencil(const Space& space, In u, Out w) {
  const auto end = [&](int d) { return static_cast<Index>(u.extent(d)) - 1; };
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Space, Kokkos::Rank<3, Walk, Walk>>(space, {1, 1, 1},
                                                                {end(0), end(1), end(2)}),
      KOKKOS_LAMBDA(Index i, Index j, Index k) {
        w(i, j, k) = seven_points(u(i, j, k), u(i - 1, j, k), u(i + 1, j, k), u(i, j - 1, k),
                                  u(i, j + 1, k), u(i, j, k - 1), u(i, j, k + 1));
      });
}
// NOLINTEND(performance-unnecessary-value-param)

/// The same memory, seen in either layout. The faster one runs.
template <class T>
Run best_stencil(const Space& space, const Shape& shape, const Stage& stage) {
  using Right = Kokkos::LayoutRight;
  const Run left = [=, u = Unmanaged<const T***>(stage.data<T>(0), shape[2], shape[1], shape[0]),
                    w = Unmanaged<T***>(stage.data<T>(1), shape[2], shape[1], shape[0])] {
    stencil<Kokkos::Iterate::Left>(space, u, w);
  };
  const Run right =
      [=, u = Unmanaged<const T***, Right>(stage.data<T>(0), shape[0], shape[1], shape[2]),
       w = Unmanaged<T***, Right>(stage.data<T>(1), shape[0], shape[1], shape[2])] {
        stencil<Kokkos::Iterate::Right>(space, u, w);
      };
  const auto seconds = [&](const Run& run) { return measure(stage.exec(), run, 0).seconds; };
  return seconds(left) <= seconds(right) ? left : right;
}

template <class T>
Run bind(const Space& space, const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  const Shape& shape = what.shape;
  const auto at = [&](std::size_t n) { return Unmanaged<T*>(stage.data<T>(n), shape[0]); };
  if (name == "axpy_lambda" || name == "launch") {
    return [=, x = at(0), y = at(1)] { axpy<T>(space, x, y); };
  }
  if (name == "scan") return [=, x = at(0), y = at(1)] { scan<T>(space, x, y); };
  if (name == "reduce") {
    return [=, x = at(0), total = Unmanaged<T>(stage.data<T>(1))] { sum<T>(space, x, total); };
  }
  if (name == "stencil" && std::min({shape[0], shape[1], shape[2]}) >= 3) {
    return best_stencil<T>(space, shape, stage);
  }
  return {};
}

void start(const Kokkos::InitializationSettings& settings) {
  if (Kokkos::is_initialized()) return;
  const KeptThreadCount kept;
  Kokkos::initialize(settings);
  std::atexit([] { Kokkos::finalize(); });
}

/// Kokkos on the same stream, or on as many threads.
template <class S>
std::optional<S> space_beside(const ExecutionSpace& exec) {
  if constexpr (Kokkos::SpaceAccessibility<S, Kokkos::HostSpace>::accessible) {
    if (exec.kind() != BackendKind::cpu) return std::nullopt;
    start(Kokkos::InitializationSettings().set_disable_warnings(true));
    return S(exec.threads());
  } else {
    if (exec.kind() != BackendKind::cuda) return std::nullopt;
    // Kokkos starts once, on one GPU.
    static const std::string first = exec.name();
    if (exec.name() != first) return std::nullopt;
    start(Kokkos::InitializationSettings().set_device_id(
        std::stoi(first.substr(first.find(':') + 1))));
    return S(cuda_stream(exec));
  }
}

}  // namespace

std::optional<Peer> kokkos_peer(const ExecutionSpace& exec) {
  const std::optional<Space> found = space_beside<Space>(exec);
  if (!found) return std::nullopt;
  return Peer{"Kokkos", [space = *found](const Case& what, const Stage& stage) {
                return (what.type == Type::f32 ? bind<float> : bind<double>)(space, what, stage);
              }};
}

}  // namespace yoke::bench
