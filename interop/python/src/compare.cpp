// yoke::compare for Python's functions. The package's `compare` presents what it finds.

#include "yoke/compare.hpp"

#include <nanobind/stl/tuple.h>

#include "call.hpp"
#include "shapes.hpp"

namespace yoke::detail {

/// A yoke.Trial. Python may keep it, so it only points to the real one for the length of the call.
struct UntypedTrial {
  using AnyArray = python::AnyArray;

  ExecutionSpace exec;
  Trial* trial;

  Trial& live() const {
    if (trial == nullptr) fail("compare: this Trial's call is over");
    return *trial;
  }

  AnyArray make(const std::string& name, std::span<const Index> extents,
                python::ElementType type) const {
    Trial& real = live();
    const python::WithoutGil unlocked;
    AnyArray array{};
    real.setup_seconds_ += real.timed([&] {
      array = AnyArray::allocate(exec, "compare", extents, type, name);
      const Operand& x = array.elements;
      if (x.size() > 0) exec.backend().zero(x.data, x.size() * x.element_bytes, x.space());
    });
    real.arrays_.push_back(array.storage);
    return array;
  }

  AnyArray send(const std::string& name, python::ArrayLike values) const {
    const python::Input source({exec, "compare"}, "the array", values);
    AnyArray array = make(name, python::extents_of(source.elements()), source.type());
    const python::WithoutGil unlocked;
    live().upload_seconds_ += live().timed([&] { copy(exec, source, array.elements); });
    return array;
  }

  AnyArray watched(const AnyArray& array) const {
    std::optional<Number> number;
    python::with_element(array.type, [&]<class T>(T) {
      if constexpr (!Half<T>) number = number_of<T>();
    });
    if (!number)
      fail<python::WrongType>("compare: an output holds ", name_of(array.type),
                              "; use float32, float64 or integers");
    live().watch(array.elements, array.storage->label, *number);
    return array;
  }
};

namespace python {
namespace {

/// The backend, its seconds, those of its transfers, the elements compared, and those that differ.
using Row = std::tuple<std::string, double, double, Index, Index>;

std::tuple<std::vector<Row>, std::string, std::string> run_trials(
    const nb::typed<nb::callable, nb::object(UntypedTrial)>& function,
    const std::vector<std::string>& backends, int repeats) {
  const WithoutGil unlocked;
  const auto call = [&](Trial& trial) {
    unlocked.with_gil([&] {
      const nb::object handle = nb::cast(UntypedTrial{trial.exec(), &trial});
      const auto end = [](UntypedTrial* over) { over->trial = nullptr; };
      const std::unique_ptr<UntypedTrial, decltype(end)> ending(nb::inst_ptr<UntypedTrial>(handle));
      function(handle);
    });
  };
  Comparison found = yoke::compare(call, {{backends.begin(), backends.end()}, repeats});
  std::vector<Row> rows;
  rows.reserve(found.backends.size());
  for (const BackendReport& one : found.backends)
    rows.emplace_back(one.backend, one.seconds, one.transfer_seconds, one.compared, one.differing);
  const std::string note = std::exchange(found.note, {});
  return {rows, found.text(), note};
}

}  // namespace

void bind_compare(nb::module_& module) {
  nb::class_<UntypedTrial>(module, "Trial",
                           "What a compared function gets: a space, and arrays on it.")
      .def_ro("space", &UntypedTrial::exec, "The space of this call.")
      .def(
          "input", [](const UntypedTrial& self, ArrayLike x) { return self.send("input", x); },
          "x"_a, "A copy of a host's array in the space's memory.")
      .def(
          "updated",
          [](const UntypedTrial& self, const std::string& name, ArrayLike x) {
            return self.watched(self.send(name, x));
          },
          "name"_a, "x"_a, "The same, and compared at the end.")
      .def(
          "output",
          [](const UntypedTrial& self, const std::string& name, const ShapeLike& shape,
             TypeLike dtype) {
            return self.watched(
                self.make(name, extents_of(shape), element_type_of("compare", dtype)));
          },
          "name"_a, "shape"_a, "dtype"_a = "float64",
          "Zeroed elements that are compared at the end.")
      .def(
          "result",
          [](const UntypedTrial& self, const std::string& name, std::variant<Index, double> value) {
            std::visit([&](auto number) { self.live().result(name, number); }, value);
          },
          "name"_a, "value"_a, "A number to compare, such as a residual.");
  module.def("run_trials", run_trials, "function"_a, "backends"_a, "repeats"_a,
             "The rows and the text of a comparison, and why it has no GPU.");
}

}  // namespace python
}  // namespace yoke::detail
