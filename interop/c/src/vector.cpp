// Copies and element-wise operations. `Scalar` is a double, or a yoke_view of one.

#include "yoke/vector.hpp"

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

/// Calls `work(call, exec, T{}, output)`, with the output checked.
template <class Work>
yoke_status elementwise(const char* operation, const yoke_space* space, const char* name,
                        const yoke_view& output, const Work& work) {
  return guarded(operation, [&](const Call& call) {
    call.with_real(name, output, [&](auto zero) {
      work(call, call.exec(space), zero, call.operand(name, output));
    });
  });
}

using Exec = const ExecutionSpace&;

template <class Scalar>
yoke_status fill_reals(const yoke_space* space, const Scalar& value, const yoke_view& x) {
  return elementwise("fill", space, "x", x,
                     [&]<class T>(const Call& call, Exec exec, T, const Operand& output) {
                       detail::fill(exec, call.scalar<T>("value", value), output);
                     });
}

template <class T>
void fill_with(const Call& call, Exec exec, double value, const Operand& x) {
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

template <class Scalar>
yoke_status scale(const yoke_space* space, const Scalar& a, const yoke_view& x) {
  return elementwise("scale", space, "x", x,
                     [&]<class T>(const Call& call, Exec exec, T, const Operand& output) {
                       VectorOperations<T>::scale(exec, call.scalar<T>("a", a), output);
                     });
}

template <class Scalar>
yoke_status axpy(const yoke_space* space, const Scalar& a, const yoke_view& x, const yoke_view& y) {
  return elementwise(
      "axpy", space, "y", y, [&]<class T>(const Call& call, Exec exec, T, const Operand& output) {
        VectorOperations<T>::axpy(exec, call.scalar<T>("a", a), like(call, "x", x, y), output);
      });
}

template <class Scalar>
yoke_status axpby(const yoke_space* space, const Scalar& a, const yoke_view& x, const Scalar& b,
                  const yoke_view& y) {
  return elementwise(
      "axpby", space, "y", y, [&]<class T>(const Call& call, Exec exec, T, const Operand& output) {
        VectorOperations<T>::axpby(exec, call.scalar<T>("a", a), like(call, "x", x, y),
                                   call.scalar<T>("b", b), output);
      });
}

template <class Scalar>
yoke_status triad(const yoke_space* space, const Scalar& a, const yoke_view& x, const yoke_view& y,
                  const yoke_view& z) {
  return elementwise(
      "triad", space, "z", z, [&]<class T>(const Call& call, Exec exec, T, const Operand& output) {
        VectorOperations<T>::triad(exec, call.scalar<T>("a", a), like(call, "x", x, z),
                                   like(call, "y", y, z), output);
      });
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
  return elementwise(
      "add", space, "z", z, [&]<class T>(const Call& call, Exec exec, T, const Operand& output) {
        VectorOperations<T>::add(exec, like(call, "x", x, z), like(call, "y", y, z), output);
      });
}

yoke_status yoke_multiply(const yoke_space* space, yoke_view x, yoke_view y, yoke_view z) {
  return elementwise("multiply", space, "z", z,
                     [&]<class T>(const Call& call, Exec exec, T, const Operand& output) {
                       VectorOperations<T>::multiply(exec, like(call, "x", x, z),
                                                     like(call, "y", y, z), output);
                     });
}

yoke_status yoke_scale(const yoke_space* space, double a, yoke_view x) {
  return scale(space, a, x);
}

yoke_status yoke_scale_indirect(const yoke_space* space, yoke_view a, yoke_view x) {
  return scale(space, a, x);
}

yoke_status yoke_axpy(const yoke_space* space, double a, yoke_view x, yoke_view y) {
  return axpy(space, a, x, y);
}

yoke_status yoke_axpy_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view y) {
  return axpy(space, a, x, y);
}

yoke_status yoke_axpby(const yoke_space* space, double a, yoke_view x, double b, yoke_view y) {
  return axpby(space, a, x, b, y);
}

yoke_status yoke_axpby_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view b,
                                yoke_view y) {
  return axpby(space, a, x, b, y);
}

yoke_status yoke_triad(const yoke_space* space, double a, yoke_view x, yoke_view y, yoke_view z) {
  return triad(space, a, x, y, z);
}

yoke_status yoke_triad_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view y,
                                yoke_view z) {
  return triad(space, a, x, y, z);
}

}  // extern "C"
}  // namespace yoke::detail::c
