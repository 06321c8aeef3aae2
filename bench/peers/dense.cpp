// yoke's dense operation on as many elements, as the pace that a strided one should keep.

#include <algorithm>

#include "peer.hpp"

namespace yoke::bench {
namespace {

template <class T>
std::function<void()> bind_dense(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  const ExecutionSpace& exec = stage.exec();
  const auto at = [&](std::size_t n) {
    return view(stage.data<T>(n), elements(what.shape), exec.memory_space());
  };
  if (name.starts_with("convolve")) return [exec, x = at(1), y = at(2)] { copy(exec, x, y); };
  if (std::ranges::count(strided_operations(), name, &Operation::name) == 0) return {};
  if (name == "transpose") return [exec, x = at(0), y = at(1)] { copy(exec, x, y); };
  if (name.starts_with("axpy")) return [exec, x = at(0), y = at(1)] { axpy(exec, alpha, x, y); };
  return [exec, x = at(0), total = View<T, 0>(stage.data<T>(1), {}, exec.memory_space())] {
    sum(exec, x, total);
  };
}

}  // namespace

Peer dense_peer() {
  return {.name = "dense",
          .bind = either_type(bind_dense<float>, bind_dense<double>),
          .same_work = false};
}

}  // namespace yoke::bench
