#pragma once

// A kernel that multiply-adds bound, in each of the ways that a user can write them.

#include "applications.hpp"
#include "formulas.hpp"

namespace yoke::bench {

/// The last is the first one's text in a CONTRACT file.
enum class MultiplyAdd : std::uint8_t { apart, fma, contracted };

/// ‖y − exact‖ / ‖exact‖ over the first elements.
template <class T>
double polynomial_error(const ExecutionSpace& exec, View<const T> x, View<const T> y) {
  const Index count = detail::smaller(x.size(), Index{1} << 14);
  const auto at = to_host(exec, view(x.data(), count, x.memory_space()));
  const auto found = to_host(exec, view(y.data(), count, y.memory_space()));
  const auto weights = Weights<T, polynomial_degree>::falling();
  long double off = 0;
  long double whole = 0;
  for (Index i = 0; i < count; ++i) {
    long double exact = 0;
    for (int round = 0; round < polynomial_rounds; ++round) {
      for (const T weight : weights.of) exact = exact * at.data()[i] + weight;
    }
    off += (found.data()[i] - exact) * (found.data()[i] - exact);
    whole += exact * exact;
  }
  return static_cast<double>(std::sqrt(off / whole));
}

template <class T, MultiplyAdd Form>
Work bind_polynomial(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({elements(shape)});
  const auto y = stage.output<T>(x.extents());
  const auto weights = Weights<T, polynomial_degree>::falling();
  const auto kernel = YOKE_KERNEL((Index i) {
    T sum = 0;
    for (int round = 0; round < polynomial_rounds; ++round) {
      YOKE_UNROLL for (int d = 0; d < polynomial_degree; ++d) {
        sum = Form == MultiplyAdd::fma ? yoke::fma(sum, x(i), weights.of[d])
                                       : sum * x(i) + weights.of[d];
      }
    }
    y(i) = sum;
  });
  Work result = work<T>(
      stage, x.size(), 2, 2 * polynomial_rounds * polynomial_degree,
      [=](const ExecutionSpace& exec) { parallel_for(exec, "polynomial", x.size(), kernel); });
  if constexpr (Form == MultiplyAdd::contracted) {
    result.error = [=, exec = stage.exec()] { return polynomial_error<T>(exec, x, y); };
  }
  return result;
}

template <MultiplyAdd Form>
Operation polynomial_operation(std::string_view name) {
  return {name, &application_family, false, bind_polynomial<float, Form>,
          bind_polynomial<double, Form>};
}

/// From the CONTRACT file.
Operation contracted_polynomial();

}  // namespace yoke::bench
