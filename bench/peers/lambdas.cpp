// Users' kernels that exist only to be set beside hand-written ones.

#include "peer.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

template <class T>
void axpy_lambda(Exec exec, T a, View<const T> x, View<T> y) {
  parallel_for(exec, "axpy", x.size(), YOKE_KERNEL((Index i) { y(i) = yoke::fma(a, x(i), y(i)); }));
}

template <class T>
Work bind_axpy(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.updated<T>({shape[0]});
  return work<T>(stage, x.size(), 3, 2,
                 [=](Exec exec) { axpy_lambda(exec, static_cast<T>(alpha), x, y); });
}

template <class T>
void sum_lambda(Exec exec, View<const T> x, View<T, 0> total) {
  parallel_reduce(exec, "sum", x.size(), Sum<T>{}, YOKE_KERNEL((Index i) { return x(i); }), total);
}

template <class T>
void sum_lambda(Exec exec, View<const T, 3> x, View<T, 0> total) {
  parallel_reduce(exec, "sum", Range(x.extents()), Sum<T>{},
                  YOKE_KERNEL((Index i, Index j, Index k) { return x(i, j, k); }), total);
}

template <class T, int Rank>
Work bind_sum(Stage& stage, const Shape& shape) {
  auto extents = Extents<Rank>::all(0);
  for (int d = 0; d < Rank; ++d) extents[d] = shape[d];
  const auto x = stage.input<T, Rank>(extents);
  const auto total = stage.output<T, 0>({});
  return work<T>(stage, x.size(), 1, 1, [=](Exec exec) { sum_lambda(exec, x, total); });
}

template <class T>
std::function<void()> bind_built_in(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  const ExecutionSpace& exec = stage.exec();
  const auto at = [&](std::size_t n) {
    return view(stage.data<T>(n), what.shape[0], exec.memory_space());
  };
  const auto scalar = [&](std::size_t n) {
    return View<T, 0>(stage.data<T>(n), {}, exec.memory_space());
  };
  if (name == "axpy_lambda") return [exec, x = at(0), y = at(1)] { axpy(exec, alpha, x, y); };
  if (name.starts_with("exact_sum")) {
    return [exec, x = at(0), total = scalar(1)] { sum(exec, x, total); };
  }
  if (name.starts_with("sparse_")) {
    const Index rows = what.shape[0];
    const auto starts = view(stage.data<int>(0), rows + 1, exec.memory_space());
    const Index entries = to_host(exec, starts).data()[rows];
    const CsrMatrix a(exec, {rows, rows}, starts,
                      view(stage.data<int>(1), entries, exec.memory_space()),
                      view(stage.data<T>(2), entries, exec.memory_space()));
    return [exec, a, x = at(3), y = at(4)] { spmv(exec, a, x, y); };
  }
  if (name == "exact_dot") {
    return [exec, x = at(0), y = at(1), total = scalar(2)] { dot(exec, x, y, total); };
  }
  return {};
}

/// So few elements that the time is all the launch's.
constexpr Family launch_family{1, 1, false, {256, 256, 256, 256}};

}  // namespace

std::vector<Operation> lambda_operations() {
  return {{"axpy_lambda", &vector_family, true, bind_axpy<float>, bind_axpy<double>},
          {"launch", &launch_family, true, bind_axpy<float>, bind_axpy<double>},
          {"reduce", &vector_family, true, bind_sum<float, 1>, bind_sum<double, 1>},
          {"reduce_3d", &cube_family, true, bind_sum<float, 3>, bind_sum<double, 3>}};
}

Peer built_in_peer() {
  return {"built-in", either_type(bind_built_in<float>, bind_built_in<double>)};
}

}  // namespace yoke::bench
