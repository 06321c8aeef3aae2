#include "yoke/reductions.hpp"

#include "call.hpp"
#include "yoke/exact_sum.hpp"
#include "yoke/sum_along.hpp"

namespace yoke::detail::python {
namespace {

struct Reducing {
  const char* name;
  Reduction reduction;
  bool is_exact;
  const char* summary;

  bool gives_index() const { return reduction == Reduction::argmax_abs; }

  /// The result goes to `queued`, or if that is null, to `variable`.
  template <class T>
  void run(Exec exec, const Operand& x, const Operand& y, const Operand* queued,
           void* variable) const {
    const WithoutGil unlocked;
    if (is_exact)
      return sum_exactly<T>(exec, x, reduction == Reduction::dot ? &y : nullptr,
                            {queued, variable, true});
    queued != nullptr ? reduce<T>(exec, reduction, x, y, *queued)
                      : reduce<T>(exec, reduction, x, y, variable);
  }

  /// Only a dot product has a y of its own.
  template <class Result>
  Result now(Exec exec, const Argument& x, const Argument& y) const {
    y.expect_like(x);
    return x.with_real([&]<class T>(T) {
      std::conditional_t<std::is_integral_v<Result>, Index, T> value = 0;
      run<T>(exec, x, y, nullptr, &value);
      return Result{value};
    });
  }

  void later(Exec exec, const Argument& x, const Argument& y, ArrayLike result) const {
    y.expect_like(x);
    const Written place({exec, name}, "result", result, 0);
    gives_index() ? place.expect_type(element_type<Index>, "an index")
                  : place.expect_type(x.type(), "x");
    x.with_real([&]<class T>(T) { run<T>(exec, x, y, &place.elements(), nullptr); });
  }
};

constexpr const char* queued_summary = "The same, queued, into an array of rank 0.";

template <class Result>
void bind_of_one(nb::module_& module, const Reducing& what) {
  module.def(
      what.name,
      [what](Exec exec, ArrayLike array) {
        const Input x({exec, what.name}, "x", array);
        return what.now<Result>(exec, x, x);
      },
      "space"_a, "x"_a, what.summary);
  module.def(
      what.name,
      [what](Exec exec, ArrayLike array, ArrayLike result) {
        const Input x({exec, what.name}, "x", array);
        what.later(exec, x, x, result);
      },
      "space"_a, "x"_a, "result"_a, queued_summary);
}

void bind_of_two(nb::module_& module, const Reducing& what) {
  module.def(
      what.name,
      [what](Exec exec, ArrayLike x, ArrayLike y) {
        const Input first({exec, what.name}, "x", x);
        return what.now<double>(exec, first, Input({exec, what.name}, "y", y));
      },
      "space"_a, "x"_a, "y"_a, what.summary);
  module.def(
      what.name,
      [what](Exec exec, ArrayLike x, ArrayLike y, ArrayLike result) {
        const Input first({exec, what.name}, "x", x);
        what.later(exec, first, Input({exec, what.name}, "y", y), result);
      },
      "space"_a, "x"_a, "y"_a, "result"_a, queued_summary);
}

void sum_axis(Exec exec, int axis, ArrayLike array, ArrayLike sums) {
  const Call call{exec, "sum_along"};
  const Input x(call, "x", array);
  const Written out(call, "out", sums);
  const int rank = x.elements().rank;
  if (rank == 0) x.refuse<WrongType>("has rank 0, and so no axis");
  out.expect_like(x, rank - 1);
  x.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    sum_lines<T>(exec, axis < 0 && axis >= -rank ? axis + rank : axis, x, out);
  });
}

}  // namespace

void bind_reductions(nb::module_& module) {
  using enum Reduction;
  for (const Reducing& what : std::initializer_list<Reducing>{
           {"sum", sum, false, "Σ x, in an order that depends on the shape alone. Waits."},
           {"exact_sum", sum, true, "The exact Σ x, rounded once. Waits."},
           {"norm1", norm1, false, "Σ |x|. Waits."},
           {"norm2", norm2, false, "√Σ x², with no overflow or underflow on the way. Waits."},
           {"norm_max", norm_max, false, "The largest |x|. NaN wins. Waits."},
           {"minimum", minimum, false,
            "The least element, or inf if there is none. NaN wins. Waits."},
           {"maximum", maximum, false,
            "The greatest element, or -inf if there is none. NaN wins. Waits."}}) {
    bind_of_one<double>(module, what);
  }
  bind_of_one<Index>(
      module, {"argmax_abs", argmax_abs, false,
               "The row-major number of the first largest |x|, or -1 if x is empty. Waits."});
  bind_of_two(module, {"dot", dot, false, "Σ x·y, over arrays of one shape. Waits."});
  bind_of_two(module, {"exact_dot", dot, true, "The exact Σ x·y, rounded once. Waits."});
  module.def("sum_along", sum_axis, "space"_a, "axis"_a, "x"_a, "out"_a,
             "Sums x along an axis, which out lacks. A negative axis counts from the last.");
}

}  // namespace yoke::detail::python
