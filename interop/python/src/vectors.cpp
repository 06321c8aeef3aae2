// Copies, fills and element-wise operations.

#include "call.hpp"
#include "yoke/copy.hpp"
#include "yoke/random.hpp"

namespace yoke::detail::python {
namespace {

/// An input that the formula lacks is passed as z.
void apply(const Call& call, Formula formula, const ScalarArgument& a, const Argument& x,
           const ScalarArgument& b, const Argument& y, const Argument& z) {
  // The output is blamed where the inputs agree.
  y.expect_like(x);
  z.expect_like(x);
  x.with_real([&]<class T>(T) {
    const ScalarOperand<T> first = a.as<T>();
    const ScalarOperand<T> second = b.as<T>();
    const WithoutGil unlocked;
    run_formula<T>(call.exec, call.operation, formula, first, x.elements(), second, y.elements(),
                   z.elements());
  });
}

void apply_to_two(const Call& call, Formula formula, const ScalarArgument& a, ArrayLike x,
                  ArrayLike y, ArrayLike z) {
  const Input first(call, "x", x);
  const Input second(call, "y", y);
  apply(call, formula, a, first, ScalarArgument(0), second, Written(call, "z", z));
}

void update(const Call& call, Formula formula, ScalarLike a, ArrayLike x, const ScalarArgument& b,
            ArrayLike y) {
  const Input input(call, "x", x);
  const Written output(call, "y", y);
  apply(call, formula, {call, "a", a}, input, b, output, output);
}

void copy_array(Exec exec, ArrayLike x, ArrayLike y) {
  const Call call{exec, "copy"};
  const Input from(call, "x", x);
  const Written to(call, "y", y);
  to.expect_like(from);
  const WithoutGil unlocked;
  copy(exec, from, to);
}

template <Distribution Kind>
void draw(Exec exec, std::uint64_t seed, ArrayLike array) {
  const Written x({exec, Kind == Distribution::uniform ? "fill_uniform" : "fill_normal"}, "x",
                  array);
  x.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    fill_random<T>(exec, Kind, seed, x);
  });
}

}  // namespace

void fill_any(const Call& call, ScalarLike value, const Argument& x) {
  if (x.type() == element_type<float> || x.type() == element_type<double>) {
    return apply(call, Formula::fill, {call, "the value", value}, x, ScalarArgument(0), x, x);
  }
  const bool is_number = with_element(x.type(), [&]<class T>(T) {
    // A Python integer may have more bits than a double.
    using Read = std::conditional_t<Half<T>, double,
                                    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>>;
    Read number{};
    const nb::object plain =
        nb::hasattr(value.object, "item") ? value.object.attr("item")() : nb::borrow(value.object);
    const bool is_whole =
        nb::isinstance<nb::float_>(plain) && nb::cast<bool>(plain.attr("is_integer")());
    if (!nb::try_cast(is_whole && !Half<T> ? nb::int_(plain) : plain, number) ||
        (std::is_same_v<T, bool> && number > 1)) {
      x.refuse<BadArray>("holds ", name_of(x.type()), ", which cannot hold the value ",
                         nb::repr(plain).c_str());
    }
    const WithoutGil unlocked;
    const auto element = static_cast<T>(number);
    fill_with_bytes(call.exec, &element, x);
  });
  if (!is_number) x.refuse_type("real");
}

void bind_vectors(nb::module_& module) {
  module.def("copy", copy_array, "space"_a, "x"_a, "y"_a,
             "y = x, for any dtype, and between the host and the space's memory.");
  module.def(
      "fill",
      [](Exec exec, ScalarLike a, ArrayLike x) {
        const Call call{exec, "fill"};
        fill_any(call, a, Written(call, "x", x));
      },
      "space"_a, "a"_a, "x"_a, "x = a, for any real or integer dtype.");
  module.def(
      "scale",
      [](Exec exec, ScalarLike a, ArrayLike array) {
        const Call call{exec, "scale"};
        const Written x(call, "x", array);
        apply(call, Formula::scale_x, {call, "a", a}, x, ScalarArgument(0), x, x);
      },
      "space"_a, "a"_a, "x"_a, "x = a·x");
  module.def(
      "add",
      [](Exec exec, ArrayLike x, ArrayLike y, ArrayLike z) {
        apply_to_two({exec, "add"}, Formula::add, ScalarArgument(0), x, y, z);
      },
      "space"_a, "x"_a, "y"_a, "z"_a, "z = x + y");
  module.def(
      "multiply",
      [](Exec exec, ArrayLike x, ArrayLike y, ArrayLike z) {
        apply_to_two({exec, "multiply"}, Formula::multiply, ScalarArgument(0), x, y, z);
      },
      "space"_a, "x"_a, "y"_a, "z"_a, "z = x·y");
  module.def(
      "triad",
      [](Exec exec, ScalarLike a, ArrayLike x, ArrayLike y, ArrayLike z) {
        const Call call{exec, "triad"};
        apply_to_two(call, Formula::triad, {call, "a", a}, x, y, z);
      },
      "space"_a, "a"_a, "x"_a, "y"_a, "z"_a, "z = a·x + y, with one rounding.");
  module.def(
      "axpy",
      [](Exec exec, ScalarLike a, ArrayLike x, ArrayLike y) {
        update({exec, "axpy"}, Formula::triad, a, x, ScalarArgument(0), y);
      },
      "space"_a, "a"_a, "x"_a, "y"_a, "y = a·x + y, with one rounding.");
  module.def(
      "axpby",
      [](Exec exec, ScalarLike a, ArrayLike x, ScalarLike b, ArrayLike y) {
        const Call call{exec, "axpby"};
        update(call, Formula::axpby, a, x, {call, "b", b}, y);
      },
      "space"_a, "a"_a, "x"_a, "b"_a, "y"_a, "y = fma(a, x, b·y)");
  module.def("fill_uniform", draw<Distribution::uniform>, "space"_a, "seed"_a, "x"_a,
             "Fills x from [0, 1). The numbers depend on the seed and the element's place alone.");
  module.def("fill_normal", draw<Distribution::normal>, "space"_a, "seed"_a, "x"_a,
             "Fills x with normal numbers of mean 0 and variance 1, as `fill_uniform` does.");
}

}  // namespace yoke::detail::python
