// yoke.Array as Python sees it.

#include <algorithm>
#include <cstring>
#include <tuple>

#include <nanobind/stl/tuple.h>

#include "call.hpp"
#include "shapes.hpp"
#include "yoke/copy.hpp"

namespace yoke::detail::python {
namespace {

MemorySpace memory_space_named(const std::string& name) {
  for (const auto space :
       {MemorySpace::host, MemorySpace::pinned, MemorySpace::unified, MemorySpace::device}) {
    if (name == to_string(space)) return space;
  }
  fail<BadArray>("Array: memory_space is \"", name, "\"; use device, unified, pinned or host");
}

void make_zeroed(AnyArray* self, Exec exec, const ShapeLike& shape, TypeLike dtype,
                 std::string label, const std::string& memory_space, const std::string& order) {
  if (order != "C" && order != "F") fail<BadArray>("Array: order is \"", order, "\"; use C or F");
  const ElementType type = element_type_of("Array", dtype);
  const WithoutGil unlocked;
  AnyArray array = AnyArray::allocate(exec, "Array", extents_of(shape), type, std::move(label),
                                      memory_space_named(memory_space),
                                      order == "C" ? Layout::row_major : Layout::column_major);
  const Operand& x = array.elements;
  if (x.size() > 0) exec.backend().zero(x.data, x.size() * x.element_bytes, x.space());
  new (self) AnyArray(std::move(array));
}

/// The view that integers, slices and one ellipsis select.
AnyArray sliced(const AnyArray& array, nb::handle key) {
  const nb::tuple selectors =
      nb::isinstance<nb::tuple>(key) ? nb::borrow<nb::tuple>(key) : nb::make_tuple(key);
  const Operand& whole = array.elements;
  AnyArray result = array;
  Operand& part = result.elements;
  part.rank = 0;
  int d = 0;
  Index offset = 0;
  const auto keep = [&](Index count, Index step) {
    part.extents[part.rank] = count;
    part.strides[part.rank++] = whole.strides[d++] * (count > 1 ? step : 1);
  };
  auto left = static_cast<int>(selectors.size());
  for (const nb::handle selector : selectors) {
    --left;
    if (selector.is(nb::ellipsis())) {
      while (d + left < whole.rank) keep(whole.extents[d], 1);
      continue;
    }
    if (d == whole.rank)
      throw nb::index_error(join("too many subscripts for an array of rank ", whole.rank).c_str());
    const Index extent = whole.extents[d];
    if (nb::isinstance<nb::slice>(selector)) {
      const auto [first, stop, step, count] = nb::borrow<nb::slice>(selector).compute(extent);
      offset += first * whole.strides[d];
      keep(static_cast<Index>(count), step);
      continue;
    }
    Index at = 0;
    if (PyBool_Check(selector.ptr()) || PyIndex_Check(selector.ptr()) == 0 ||
        !nb::try_cast(selector, at)) {
      fail<WrongType>("Array: a subscript is of type ", nb::inst_name(selector).c_str(),
                      "; use integers, slices and ..., or yoke.gather");
    }
    if (at < -extent || at >= extent)
      throw nb::index_error(
          join("subscript ", at, " is outside axis ", d, ", whose extent is ", extent).c_str());
    offset += (at < 0 ? at + extent : at) * whole.strides[d++];
  }
  while (d < whole.rank) keep(whole.extents[d], 1);
  if (part.size() > 0)
    part.data = static_cast<std::byte*>(whole.data) + offset * whole.element_bytes;
  return result;
}

void assign(const AnyArray& array, nb::handle key, nb::handle value) {
  const Call call{array.storage->exec, "Array"};
  const nb::object part = nb::cast(sliced(array, key));
  const Written to(call, "the slice", {part});
  if (nb::cast<int>(nb::getattr(value, "ndim", nb::int_(0))) == 0)
    return fill_any(call, {value}, to);
  const Input from(call, "the value", {value});
  from.expect_like(to);
  const WithoutGil unlocked;
  copy(call.exec, from, to);
}

nb::object only_element(const AnyArray& array) {
  if (array.elements.size() != 1)
    fail<WrongType>("item: the array has ", array.elements.size(), " elements, and not one");
  const AnyArray seen = array.copy_in("item", MemorySpace::host);
  nb::object value;
  const bool is_number = with_element(array.type, [&]<class T>(T) {
    value =
        nb::cast(std::conditional_t<Half<T>, float, T>(*static_cast<const T*>(seen.elements.data)));
  });
  if (!is_number) fail<WrongType>("item: the array is complex; read it through NumPy");
  return value;
}

using Shape = nb::typed<nb::tuple, int, nb::ellipsis>;

Shape shape_of(const AnyArray& array) {
  const std::span<const Index> extents = extents_of(array.elements);
  return nb::tuple(nb::cast(std::vector(extents.begin(), extents.end())));
}

std::string array_text(const AnyArray& array) {
  const Storage& storage = *array.storage;
  return join("<yoke.Array ",
              storage.label.empty() ? "" : join(nb::repr(nb::cast(storage.label)).c_str(), " "),
              name_of(array.type), " ", nb::repr(shape_of(array)).c_str(), " in ",
              to_string(array.elements.space()), " memory of ", storage.exec.name(), ">");
}

/// The space, the shape, the type, the label, the memory space and the row-major elements.
using Pickled = std::tuple<ExecutionSpace, std::vector<Index>, std::string, std::string,
                           std::string, nb::bytes>;

Pickled pickled(const AnyArray& array) {
  const AnyArray seen = array.copy_in("pickle", MemorySpace::host);
  const Operand& x = seen.elements;
  return {array.storage->exec,
          {x.extents, x.extents + x.rank},
          name_of(array.type),
          x.label,
          to_string(array.elements.space()),
          nb::bytes(x.data, x.size() * x.element_bytes)};
}

void unpickle(AnyArray& self, const Pickled& state) {
  const auto& [exec, extents, type, label, space, bytes] = state;
  AnyArray array =
      AnyArray::allocate(exec, "pickle", extents, element_type_of("pickle", {nb::cast(type)}),
                         label, memory_space_named(space));
  Operand source = array.elements;
  source.data = const_cast<void*>(bytes.data());
  source.location = {};
  if (std::cmp_not_equal(bytes.size(), source.size() * source.element_bytes))
    fail("pickle: the array's bytes do not fit its shape");
  copy(exec, source, array.elements);
  new (&self) AnyArray(std::move(array));
}

template <MemorySpace Space>
AnyArray copy_to(Exec exec, ArrayLike array) {
  const Call call{exec, Space == MemorySpace::host ? "to_host" : "to_space"};
  const Input x(call, "x", array);
  const WithoutGil unlocked;
  return AnyArray::copy_of(exec, call.operation, x, x.type(), Space);
}

}  // namespace

void bind_array(nb::module_& module) {
  static PyType_Slot slots[] = {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)},
                                {Py_bf_releasebuffer, reinterpret_cast<void*>(release_buffer)},
                                {0, nullptr}};
  nb::class_<AnyArray> array(
      module, "Array", nb::type_slots(slots), nb::is_final(), nb::is_weak_referenceable(),
      "Elements in one memory space, which other libraries take through DLPack with no copy.\n\n"
      "Subscripts give views, which share the elements and keep them alive.");
  array
      .def(
          "__init__", make_zeroed, "space"_a, "shape"_a, "dtype"_a = "float64", nb::kw_only(),
          "label"_a = "", "memory_space"_a = "device", "order"_a = "C",
          "Zeroed elements. The label appears in errors. The memory space is device, unified, pinned or\n"
          "host, and on a CPU's space they are all host.")
      .def_prop_ro("shape", shape_of, "The extents.")
      .def_prop_ro(
          "ndim", [](const AnyArray& self) { return self.elements.rank; }, "The rank.")
      .def_prop_ro(
          "size", [](const AnyArray& self) { return self.elements.size(); },
          "The number of elements.")
      .def_prop_ro(
          "dtype", [](const AnyArray& self) { return name_of(self.type); },
          "NumPy's name for the element type.")
      .def_prop_ro(
          "label", [](const AnyArray& self) { return self.storage->label; }, "Its name in errors.")
      .def_prop_ro(
          "space", [](const AnyArray& self) { return self.storage->exec; },
          "The space that made it.")
      .def_prop_ro(
          "memory_space", [](const AnyArray& self) { return to_string(self.elements.space()); },
          "Where the elements are.")
      .def_prop_ro(
          "T",
          [](AnyArray self) {
            std::reverse(self.elements.extents, self.elements.extents + self.elements.rank);
            std::reverse(self.elements.strides, self.elements.strides + self.elements.rank);
            return self;
          },
          "A view with the axes reversed.")
      .def("item", only_element, nb::sig("def item(self) -> float"),
           "The one element, as Python's number. Waits.")
      .def("__float__", [](const AnyArray& self) { return nb::float_(only_element(self)); })
      .def("__int__", [](const AnyArray& self) { return nb::int_(only_element(self)); })
      .def("__bool__", [](const AnyArray& self) { return nb::bool_(only_element(self)); })
      .def("__len__",
           [](const AnyArray& self) {
             if (self.elements.rank == 0) fail<WrongType>("len: the array has rank 0");
             return self.elements.extents[0];
           })
      .def("__getitem__", sliced, "key"_a, "The view that integers, slices and ... select.")
      .def("__setitem__", assign, "key"_a, "value"_a,
           "Queues a `fill` or a `copy` of that view, on the array's space.")
      .def("__repr__", array_text)
      .def("__getstate__", pickled)
      .def("__setstate__", unpickle);
  bind_export(array);

  module.def("to_host", copy_to<MemorySpace::host>, "space"_a, "x"_a,
             "A row-major copy in host memory, which numpy.asarray takes as it is. Waits.");
  module.def("to_space", copy_to<MemorySpace::device>, "space"_a, "x"_a,
             "A row-major copy in the space's own memory.");
}

}  // namespace yoke::detail::python
