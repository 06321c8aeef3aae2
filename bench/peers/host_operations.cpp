#include "peer.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

template <class T>
Work bind_dot(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.input<T>({shape[0]});
  const auto result = stage.output<T, 0>({}, Side::host);
  return work<T>(stage, x.size(), 2, 2, [=](Exec exec) { result() = dot(exec, x, y); });
}

template <class T, Side From, Side To>
Work bind_copy(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]}, From);
  const auto y = stage.output<T>({shape[0]}, To);
  return work<T>(stage, x.size(), 1, 0, [=](Exec exec) { copy(exec, x, y); });
}

template <Side From, Side To>
Operation transfer(std::string_view name) {
  return {name, &vector_family, true, bind_copy<float, From, To>, bind_copy<double, From, To>};
}

constexpr Family short_family{1, 1, false, {1024, 1024, 1024, 1024}};

}  // namespace

std::vector<Operation> host_operations() {
  return {{"dot_to_host", &short_family, true, bind_dot<float>, bind_dot<double>},
          transfer<Side::host, Side::space>("upload"),
          transfer<Side::space, Side::host>("download")};
}

}  // namespace yoke::bench
