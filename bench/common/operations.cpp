#include "operations.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

template <class T>
Work bind_fill(Stage& stage, const Shape& shape) {
  const auto x = stage.output<T>({shape[0]});
  return work<T>(stage, x.size(), 1, 0, [=](Exec exec) { fill(exec, alpha, x); });
}

template <class T>
Work bind_copy(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.output<T>({shape[0]});
  return work<T>(stage, x.size(), 2, 0, [=](Exec exec) { copy(exec, x, y); });
}

template <class T>
Work bind_scale(Stage& stage, const Shape& shape) {
  const auto x = stage.updated<T>({shape[0]});
  return work<T>(stage, x.size(), 2, 1, [=](Exec exec) { scale(exec, scale_factor, x); });
}

template <class T>
Work bind_axpy(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.updated<T>({shape[0]});
  return work<T>(stage, x.size(), 3, 2, [=](Exec exec) { axpy(exec, alpha, x, y); });
}

template <class T>
Work bind_axpby(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.updated<T>({shape[0]});
  return work<T>(stage, x.size(), 3, 3, [=](Exec exec) { axpby(exec, alpha, x, 1 - alpha, y); });
}

/// z from x and y.
template <class T, int Flops, auto Call>
Work bind_binary(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.input<T>({shape[0]});
  const auto z = stage.output<T>({shape[0]});
  return work<T>(stage, x.size(), 3, Flops, [=](Exec exec) { Call(exec, x, y, z); });
}

template <class T>
Work bind_dot(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.input<T>({shape[0]});
  const auto result = stage.output<T, 0>({});
  return work<T>(stage, x.size(), 2, 2, [=](Exec exec) { dot(exec, x, y, result); });
}

template <class T, int Flops, auto Call>
Work bind_reduction(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto result = stage.output<decltype(Call(stage.exec(), x)), 0>({});
  return work<T>(stage, x.size(), 1, Flops, [=](Exec exec) { Call(exec, x, result); });
}

template <int Flops, auto Call>
Operation binary(std::string_view name, bool by_default = false) {
  return {name, &vector_family, by_default, bind_binary<float, Flops, Call>,
          bind_binary<double, Flops, Call>};
}

template <int Flops, auto Call>
Operation reduction(std::string_view name, bool by_default = false) {
  return {name, &vector_family, by_default, bind_reduction<float, Flops, Call>,
          bind_reduction<double, Flops, Call>};
}

constexpr auto call_add = [](Exec exec, auto... operands) { add(exec, operands...); };
constexpr auto call_multiply = [](Exec exec, auto... operands) { multiply(exec, operands...); };
constexpr auto call_triad = [](Exec exec, auto... operands) { triad(exec, alpha, operands...); };
constexpr auto call_sum = [](Exec exec, auto... operands) { return sum(exec, operands...); };
constexpr auto call_norm1 = [](Exec exec, auto... operands) { return norm1(exec, operands...); };
constexpr auto call_norm2 = [](Exec exec, auto... operands) { return norm2(exec, operands...); };
constexpr auto call_norm_max = [](Exec exec, auto... operands) {
  return norm_max(exec, operands...);
};
constexpr auto call_minimum = [](Exec exec, auto... operands) {
  return minimum(exec, operands...);
};
constexpr auto call_maximum = [](Exec exec, auto... operands) {
  return maximum(exec, operands...);
};
constexpr auto call_argmax_abs = [](Exec exec, auto... operands) {
  return argmax_abs(exec, operands...);
};

}  // namespace

std::vector<Operation> arithmetic_operations() {
  std::vector<Operation> operations{
      {"fill", &vector_family, false, bind_fill<float>, bind_fill<double>},
      {"copy", &vector_family, false, bind_copy<float>, bind_copy<double>},
      {"scale", &vector_family, false, bind_scale<float>, bind_scale<double>},
      binary<1, call_add>("add", true),
      binary<1, call_multiply>("multiply"),
      {"axpy", &vector_family, true, bind_axpy<float>, bind_axpy<double>},
      {"axpby", &vector_family, false, bind_axpby<float>, bind_axpby<double>},
      binary<2, call_triad>("triad"),
      reduction<1, call_sum>("sum"),
      {"dot", &vector_family, true, bind_dot<float>, bind_dot<double>},
      reduction<1, call_norm1>("norm1"),
      reduction<2, call_norm2>("norm2", true),
      reduction<1, call_norm_max>("norm_max"),
      reduction<1, call_minimum>("minimum"),
      reduction<1, call_maximum>("maximum"),
      reduction<1, call_argmax_abs>("argmax_abs"),
  };
  for (const Operation& operation : product_operations()) operations.push_back(operation);
  for (const Operation& operation : pattern_operations()) operations.push_back(operation);
  return operations;
}

std::vector<Operation> built_in_operations() {
  std::vector<Operation> operations = arithmetic_operations();
  for (const Operation& operation : sparse_operations()) operations.push_back(operation);
  for (const Operation& operation : strided_operations()) operations.push_back(operation);
  for (const Operation& operation : particle_operations()) operations.push_back(operation);
  for (const Operation& operation : function_operations()) operations.push_back(operation);
  return operations;
}

}  // namespace yoke::bench
