// Copies and element-wise operations. `Scalar` is a double, or a yoke_view of one.

#include <cmath>
#include <limits>

#include "call.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/half.hpp"

namespace yoke::detail::c {
namespace {

/// An input with the type and the rank of the output.
Operand like(const Call& call, const char* name, const yoke_view& input, const yoke_view& output) {
  return call.operand(name, input, output.type, output.rank);
}

/// A view, and the name of its parameter.
struct Parameter {
  const char* name;
  const yoke_view& view;
};

/// An input that the formula lacks is passed as z, and a scalar that it lacks as 0.
template <class A, class B>
yoke_status apply(const char* operation, const yoke_space* space, Formula formula, const A& a,
                  Parameter x, const B& b, Parameter y, Parameter z) {
  return guarded(operation, [&](const Call& call) {
    call.with_real(z.name, z.view, [&]<class T>(T) {
      const Operand output = call.operand(z.name, z.view);
      const auto input = [&](Parameter in) {
        return &in.view == &z.view ? output : like(call, in.name, in.view, z.view);
      };
      run_formula<T>(call.exec(space), operation, formula,
                     call.scalar<T>(formula == Formula::fill ? "value" : "a", a), input(x),
                     call.scalar<T>("b", b), input(y), output);
    });
  });
}

template <class Scalar>
yoke_status fill_reals(const yoke_space* space, const Scalar& value, const yoke_view& x) {
  return apply("fill", space, Formula::fill, value, {"x", x}, 0.0, {"x", x}, {"x", x});
}

template <class T>
void fill_with(const Call& call, const ExecutionSpace& exec, double value, const Operand& x) {
  const DefaultFloatMode mode;
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    if (value != std::trunc(value) || value < static_cast<double>(Limits::min()) ||
        value >= std::ldexp(1.0, Limits::digits)) {
      call.refuse("the value is ", value, ", which the integers of x cannot hold");
    }
  }
  const auto element = static_cast<T>(value);
  fill_with_bytes(exec, &element, x);
}

bool holds_reals(const yoke_view& x) { return x.type == YOKE_F32 || x.type == YOKE_F64; }

}  // namespace

extern "C" {

yoke_status yoke_copy(const yoke_space* space, yoke_view from, yoke_view to) {
  return guarded("copy", [&](const Call& call) {
    const Operand output = call.operand("to", to);
    detail::copy(call.exec(space), like(call, "from", from, to), output);
  });
}

yoke_status yoke_prefetch(const yoke_space* space, yoke_view x, yoke_memory towards) {
  return guarded("prefetch", [&](const Call& call) {
    const bool to_host =
        call.choice("towards", towards, MemorySpace::device) <= MemorySpace::pinned;
    detail::prefetch(call.exec(space), call.operand("x", x), to_host);
  });
}

yoke_status yoke_fill(const yoke_space* space, double value, yoke_view x) {
  if (holds_reals(x)) return fill_reals(space, value, x);
  return guarded("fill", [&](const Call& call) {
    const Operand output = call.operand("x", x);
    switch (x.type) {
      case YOKE_F16: return fill_with<Float16>(call, call.exec(space), value, output);
      case YOKE_BF16: return fill_with<BFloat16>(call, call.exec(space), value, output);
      case YOKE_I32: return fill_with<std::int32_t>(call, call.exec(space), value, output);
      case YOKE_I64: return fill_with<std::int64_t>(call, call.exec(space), value, output);
      default: return fill_with<std::uint8_t>(call, call.exec(space), value, output);
    }
  });
}

yoke_status yoke_fill_indirect(const yoke_space* space, yoke_view value, yoke_view x) {
  if (holds_reals(x)) return fill_reals(space, value, x);
  return guarded("fill", [&](const Call& call) {
    const Operand output = call.operand("x", x);
    const Operand stored = call.operand("value", value, x.type, 0);
    if (value.memory == YOKE_HOST) return fill_with_bytes(call.exec(space), value.data, output);
    detail::fill(call.exec(space), stored, output);
  });
}

yoke_status yoke_add(const yoke_space* space, yoke_view x, yoke_view y, yoke_view z) {
  return apply("add", space, Formula::add, 0.0, {"x", x}, 0.0, {"y", y}, {"z", z});
}

yoke_status yoke_multiply(const yoke_space* space, yoke_view x, yoke_view y, yoke_view z) {
  return apply("multiply", space, Formula::multiply, 0.0, {"x", x}, 0.0, {"y", y}, {"z", z});
}

yoke_status yoke_scale(const yoke_space* space, double a, yoke_view x) {
  return apply("scale", space, Formula::scale_x, a, {"x", x}, 0.0, {"x", x}, {"x", x});
}

yoke_status yoke_scale_indirect(const yoke_space* space, yoke_view a, yoke_view x) {
  return apply("scale", space, Formula::scale_x, a, {"x", x}, 0.0, {"x", x}, {"x", x});
}

yoke_status yoke_axpy(const yoke_space* space, double a, yoke_view x, yoke_view y) {
  return apply("axpy", space, Formula::triad, a, {"x", x}, 0.0, {"y", y}, {"y", y});
}

yoke_status yoke_axpy_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view y) {
  return apply("axpy", space, Formula::triad, a, {"x", x}, 0.0, {"y", y}, {"y", y});
}

yoke_status yoke_axpby(const yoke_space* space, double a, yoke_view x, double b, yoke_view y) {
  return apply("axpby", space, Formula::axpby, a, {"x", x}, b, {"y", y}, {"y", y});
}

yoke_status yoke_axpby_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view b,
                                yoke_view y) {
  return apply("axpby", space, Formula::axpby, a, {"x", x}, b, {"y", y}, {"y", y});
}

yoke_status yoke_triad(const yoke_space* space, double a, yoke_view x, yoke_view y, yoke_view z) {
  return apply("triad", space, Formula::triad, a, {"x", x}, 0.0, {"y", y}, {"z", z});
}

yoke_status yoke_triad_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view y,
                                yoke_view z) {
  return apply("triad", space, Formula::triad, a, {"x", x}, 0.0, {"y", y}, {"z", z});
}

}  // extern "C"
}  // namespace yoke::detail::c
