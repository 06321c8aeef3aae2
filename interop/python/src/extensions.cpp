// The module's side of yoke/python.hpp.

#include "borrowed.hpp"
#include "yoke/detail/checks.hpp"

namespace yoke::detail::python {
namespace {

const ExecutionSpace* space_of(PyObject* object) {
  const ExecutionSpace* exec = nullptr;
  return nb::try_cast(nb::handle(object), exec, false) ? exec : nullptr;
}

PyObject* wrap_space(Exec exec) { return nb::cast(exec, nb::rv_policy::copy).release().ptr(); }

std::shared_ptr<void> borrow_view(const ExecutionSpace* exec, const char* name, PyObject* object,
                                  const WantedView& wanted, Operand& elements) {
  const auto borrowed = std::make_shared<Borrowed>(
      exec, "View", name, object, wanted.is_written ? Access::write : Access::read);
  elements = borrowed->elements();
  if (borrowed->type() != wanted.type || elements.rank != wanted.rank) return nullptr;
  if (const int unit = unit_dimension(wanted.layout, wanted.rank); unit >= 0) {
    if (elements.strides[unit] != 1 && elements.extents[unit] > 1 && elements.size() > 0) {
      borrowed->refuse<BadArray>(
          "has a stride of ", elements.strides[unit], " along axis ", unit,
          ", where the function needs 1; pass ",
          unit == 0 && wanted.rank > 1 ? "numpy.asfortranarray" : "numpy.ascontiguousarray",
          " of it");
    }
    elements.strides[unit] = 1;
  }
  if (wanted.is_written && !has_nested_strides(elements))
    expect_distinct_elements("View", elements);
  // A kernel would break the GPU on memory that it cannot reach.
  if (exec != nullptr) Checks(*exec, "View").reachable(elements);
  return borrowed;
}

PyObject* wrap_array(Exec exec, const Operand& elements, ElementType type,
                     std::shared_ptr<void> owner) {
  return nb::cast(AnyArray::adopt(exec, elements, type, std::move(owner))).release().ptr();
}

constexpr Bridge lent_bridge{bridge_version, space_of,   wrap_space,
                             borrow_view,    wrap_array, translate_error};

}  // namespace

void bind_extensions(nb::module_& module) {
  module.attr("_bridge") = nb::capsule(&lent_bridge, Bridge::capsule_name);
}

}  // namespace yoke::detail::python
