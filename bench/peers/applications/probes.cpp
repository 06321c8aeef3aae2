// Kernels that each show one cost: of unfused multiply-adds, of a short fastest extent, of an
// assertion, and of a tiny launch.

#include "applications.hpp"
#include "polynomial.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

/// The shape is that of the range.
constexpr Family thin_family{2, 2, false, {1024, 4096, 1024, 4096}};
constexpr Family tiny_family{1, 1, false, {256, 256, 256, 256}};

template <class T>
Work bind_thin(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T, 2>({shape[0], shape[1]});
  const auto y = stage.updated<T, 2>(x.extents());
  const auto kernel = YOKE_KERNEL((Index i, Index j) { y(i, j) += T(alpha) * x(i, j); });
  return work<T>(stage, x.size(), 3, 2,
                 [=](Exec exec) { parallel_for(exec, "thin", Range(x.extents()), kernel); });
}

template <class T, bool Asserts>
std::function<void()> flat(Exec exec, View<const T> x, View<T> y) {
  const auto kernel = YOKE_KERNEL((Index i) {
    if (Asserts) YOKE_ASSERT(x(i) >= -1, "x is too low");
    y(i) += T(alpha) * x(i);
  });
  return [=] { parallel_for(exec, "flat", x.size(), kernel); };
}

template <class T, bool Asserts>
Work bind_flat(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.updated<T>(x.extents());
  return work<T>(stage, x.size(), 3, 2,
                 [run = flat<T, Asserts>(stage.exec(), x, y)](Exec) { run(); });
}

template <class T>
std::function<void()> bind_plain(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  if (name != "thin" && name != "asserting" && name != "tiny") return {};
  const Index n = elements(what.shape);
  const auto at = [&](std::size_t array) {
    return view(stage.data<T>(array), n, stage.exec().memory_space());
  };
  if (name != "tiny") return flat<T, false>(stage.exec(), at(0), at(1));
  if (is_gpu(stage.exec())) return {};
  return [x = at(0), y = at(1), n] {
    for (Index i = 0; i < n; ++i) y(i) += T(alpha) * x(i);
  };
}

}  // namespace

std::vector<Operation> probe_operations() {
  return {polynomial_operation<MultiplyAdd::apart>("polynomial"),
          polynomial_operation<MultiplyAdd::fma>("polynomial_fma"),
          contracted_polynomial(),
          {"thin", &thin_family, false, bind_thin<float>, bind_thin<double>},
          {"asserting", &vector_family, false, bind_flat<float, true>, bind_flat<double, true>},
          {"tiny", &tiny_family, false, bind_flat<float, false>, bind_flat<double, false>}};
}

Peer probe_peer() { return {"plain", either_type(bind_plain<float>, bind_plain<double>)}; }

}  // namespace yoke::bench
