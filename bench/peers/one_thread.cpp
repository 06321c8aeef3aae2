#include "peer.hpp"

namespace yoke::bench {
namespace {

template <class T>
std::function<void()> bind_on_one_thread(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  const ExecutionSpace exec = select_space("cpu:1");
  const auto at = [&](std::size_t n) { return view(stage.data<T>(n), what.shape[0]); };
  const auto scalar = [&](std::size_t n) {
    return View<T, 0>(stage.data<T>(n), {}, MemorySpace::host);
  };
  if (name == "axpy") return [exec, x = at(0), y = at(1)] { axpy(exec, alpha, x, y); };
  if (name == "copy") return [exec, x = at(0), y = at(1)] { copy(exec, x, y); };
  if (name == "triad") {
    return [exec, x = at(0), y = at(1), z = at(2)] { triad(exec, alpha, x, y, z); };
  }
  if (name == "dot") return [exec, x = at(0), y = at(1), z = scalar(2)] { dot(exec, x, y, z); };
  if (name == "norm2") return [exec, x = at(0), z = scalar(1)] { norm2(exec, x, z); };
  return {};
}

}  // namespace

Peer one_thread_peer() {
  return {"yoke on one thread", either_type(bind_on_one_thread<float>, bind_on_one_thread<double>)};
}

}  // namespace yoke::bench
