// yoke::math on arrays. Its kernels take dense vectors, which keeps them few, so other operands go
// through workspace.

#include <nanobind/stl/pair.h>

#include "call.hpp"
#include "function_kernels.hpp"
#include "yoke/copy.hpp"

namespace yoke::detail::python {
namespace {

/// An array, or a number that stands for an array of itself.
class FunctionInput {
 public:
  FunctionInput(const Call& call, const char* name, nb::handle object, const Argument& out) {
    if (nb::cast<int>(nb::getattr(object, "ndim",
                                  nb::int_(PyNumber_Check(object.ptr()) != 0 ? 0 : 1))) == 0) {
      scalar_.emplace(call, name, ScalarLike{object});
    } else {
      out.expect_like(array_.emplace(call, name, ArrayLike{object}));
    }
  }

  void check(const Checks& checks, const Operand& out) const {
    if (array_) checks.elementwise_input(array_->elements(), out);
  }

  /// Its elements in the order of `dense`: where they are, or else in `workspace`.
  template <class T>
  const T* laid_like(const Call& call, Operand dense, Allocation& workspace) const {
    LoopNest<2> nest;
    if (array_) {
      const auto start = plan_loops(nest, Order::memory, array_->elements(), dense);
      if (nest.contiguous()) return static_cast<const T*>(array_->elements().data) + start.of[0];
    }
    workspace = workspace_for(call, dense);
    if (array_) copy(call.exec, *array_, dense);
    if (scalar_)
      run_formula<T>(call.exec, call.operation, Formula::fill, scalar_->as<T>(), dense, T{0}, dense,
                     dense);
    return workspace.as<T>();
  }

  /// Moves dense elements into new memory.
  static Allocation workspace_for(const Call& call, Operand& dense) {
    Allocation memory(call.exec.backend(), dense.size() * dense.element_bytes, MemorySpace::device,
                      call.operation, "workspace");
    dense.data = memory.as<void>();
    dense.location = memory.location();
    return memory;
  }

 private:
  std::optional<Input> array_;
  std::optional<ScalarArgument> scalar_;
};

/// Only a function of two arguments has a `second` of its own.
void map_arrays(const Call& call, math::Function function, const FunctionInput& first,
                const FunctionInput& second, const Argument& output) {
  output.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    const Operand& out = output.elements();
    const Checks checks(call.exec, call.operation);
    first.check(checks, out);
    second.check(checks, out);
    checks.writable(out);
    if (out.size() == 0) return;

    Operand dense = out;
    dense.make_dense(out.rank > 1 && std::abs(out.strides[0]) < std::abs(out.strides[out.rank - 1])
                         ? Layout::column_major
                         : Layout::row_major);
    Allocation workspaces[3];
    if (!identical(dense, out)) workspaces[2] = FunctionInput::workspace_for(call, dense);
    const T* const x = first.laid_like<T>(call, dense, workspaces[0]);
    const T* const y = takes_two(function) ? second.laid_like<T>(call, dense, workspaces[1]) : x;
    map_function<T>(call.exec, call.operation, function, x, y, static_cast<T*>(dense.data),
                    out.size());
    if (dense.data != out.data) copy(call.exec, dense, out);
  });
}

void bind_function(nb::module_& module, const char* name, math::Function function,
                   double (*of_numbers)(double, double) noexcept) {
  const char* const first = function == math::Function::atan2 ? "y" : "x";
  const char* const second = function == math::Function::atan2 ? "x" : "y";
  constexpr const char* of_numbers_summary = "The same for Python's numbers, in float64.";
  if (takes_two(function)) {
    module.def(
        name,
        [=](Exec exec, ScalarLike a, ScalarLike b, ArrayLike result) {
          const Call call{exec, name};
          const Written out(call, "out", result);
          const FunctionInput left(call, first, a.object, out);
          map_arrays(call, function, left, {call, second, b.object, out}, out);
        },
        "space"_a, nb::arg(first), nb::arg(second), "out"_a,
        join("out = ", name, "(", first, ", ", second,
             "), element by element. Either may be a number.")
            .c_str());
    module.def(
        name, [=](double a, double b) { return of_numbers(a, b); }, nb::arg(first), nb::arg(second),
        of_numbers_summary);
    return;
  }
  module.def(
      name,
      [=](Exec exec, ArrayLike array, ArrayLike result) {
        const Call call{exec, name};
        const Written out(call, "out", result);
        const FunctionInput x(call, "x", array.object, out);
        map_arrays(call, function, x, x, out);
      },
      "space"_a, "x"_a, "out"_a,
      join("out = ", name, "(x), element by element. out may be x.").c_str());
  module.def(name, [=](double x) { return of_numbers(x, 0); }, "x"_a, of_numbers_summary);
}

void map_sincos(Exec exec, ArrayLike array, ArrayLike sin_out, ArrayLike cos_out) {
  const Call call{exec, "sincos"};
  const Written sines(call, "sin_out", sin_out);
  const Written cosines(call, "cos_out", cos_out);
  cosines.expect_like(sines);
  const FunctionInput x(call, "x", array.object, sines);
  const Checks checks(exec, call.operation);
  for (const Operand& out : {sines.elements(), cosines.elements()}) {
    x.check(checks, out);
    checks.writable(out);
  }
  checks.separate_input(sines.elements(), cosines.elements());

  // An output that is x goes last.
  const bool sines_last = Input(call, "x", array).elements().data == sines.elements().data;
  if (!sines_last) map_arrays(call, math::Function::sin, x, x, sines);
  map_arrays(call, math::Function::cos, x, x, cosines);
  if (sines_last) map_arrays(call, math::Function::sin, x, x, sines);
}

}  // namespace

void bind_functions(nb::module_& module) {
  module.def("sincos", map_sincos, "space"_a, "x"_a, "sin_out"_a, "cos_out"_a,
             "sin(x) and cos(x), element by element. Either output may be x.");
  module.def(
      "sincos",
      [](double x) {
        return std::pair(math::on_host<math::Function::sin, double>(x, 0),
                         math::on_host<math::Function::cos, double>(x, 0));
      },
      "x"_a, "The same for a Python number, in float64.");
#define YOKE_BIND(name) \
  bind_function(module, #name, math::Function::name, math::on_host<math::Function::name, double>);
  YOKE_DETAIL_FOR_EACH_FUNCTION(YOKE_BIND)
#undef YOKE_BIND
}

}  // namespace yoke::detail::python
