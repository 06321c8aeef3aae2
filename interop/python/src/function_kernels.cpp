#include "function_kernels.hpp"

#include "yoke/parallel_for.hpp"

namespace yoke::detail::python {

template <math::Function Name, class T>
struct MapFunction {
  const T* x;
  const T* y;
  T* out;

  YOKE_FUNCTION void operator()(Index i) const {
    out[i] = math::evaluate<Name>(x[i], takes_two(Name) ? y[i] : T{0});
  }
};

template <Real T>
void map_function(const ExecutionSpace& exec, const char* label, math::Function function,
                  const T* x, const T* y, T* out, Index count) {
#define YOKE_TRY(name)                  \
  if (function == math::Function::name) \
    return parallel_for(exec, label, count, MapFunction<math::Function::name, T>{x, y, out});
  YOKE_DETAIL_FOR_EACH_FUNCTION(YOKE_TRY)
#undef YOKE_TRY
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(map_function)

}  // namespace yoke::detail::python
