#include "functions.hpp"

namespace yoke::bench {

template <Function Name, class T>
struct SumOfCalls {
  Arguments<T> arguments;
  int pass;
  View<const T> x;
  View<T> y;

  YOKE_FUNCTION void operator()(Index i) const {
    const auto function = [](T first, T second) {
      return detail::math::evaluate<Name>(first, second);
    };
#ifdef __CUDA_ARCH__
    y(i) = arguments.total(x(i), function);
#else
    y(i) += function(arguments.first(x(i), pass), arguments.second(x(i), pass));
#endif
  }
};

namespace {

template <Function Name, class T>
Work bind_function(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.output<T>({shape[0]});
  return work<T>(stage, x.size(), 2, 2 * calls_per_element, [=](const ExecutionSpace& exec) {
    const int passes = exec.kind() == BackendKind::cuda ? 1 : calls_per_element;
    if (passes > 1) fill(exec, 0, y);
    for (SumOfCalls<Name, T> kernel{Arguments<T>(Name), 0, x, y}; kernel.pass < passes;
         ++kernel.pass) {
      parallel_for(exec, "function", x.size(), kernel);
    }
  });
}

}  // namespace

std::vector<Operation> function_operations() {
#define YOKE_OPERATION(name)                                             \
  {#name, &function_family, false, bind_function<Function::name, float>, \
   bind_function<Function::name, double>},
  return {YOKE_DETAIL_FOR_EACH_FUNCTION(YOKE_OPERATION)};
#undef YOKE_OPERATION
}

}  // namespace yoke::bench
