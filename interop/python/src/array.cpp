#include "array.hpp"

#include <algorithm>

#include "yoke/copy.hpp"
#include "yoke/cuda/backend.hpp"

namespace yoke::detail::python {

void Storage::wait_for_consumers() const noexcept {
  if (has_gpu_consumers) cuda::wait_for_device(cuda::ordinal_of(exec.backend()));
}

AnyArray AnyArray::allocate(Exec exec, const char* owner, std::span<const Index> extents,
                            ElementType type, std::string label, MemorySpace space, Layout layout) {
  if (extents.size() > max_rank)
    fail<WrongType>(owner, ": the shape has rank ", extents.size(), "; ranks go from 0 to ",
                    max_rank);
  const auto rank = static_cast<int>(extents.size());
  const Index element_bytes = type.bits / 8;
  const auto storage = std::make_shared<Storage>(exec, std::move(label));
  const char* const name = storage->label.c_str();
  const auto memory = std::make_shared<Allocation>(
      exec.backend(), checked_bytes(owner, name, extents.data(), rank, element_bytes), space, owner,
      name);
  storage->memory = memory;
  AnyArray array{
      storage,
      {memory->as<void>(), "the array", name, memory->location(), rank, element_bytes, {}, {}},
      type};
  std::ranges::copy(extents, array.elements.extents);
  array.elements.make_dense(layout);
  return array;
}

AnyArray AnyArray::adopt(Exec exec, const Operand& elements, ElementType type,
                         std::shared_ptr<void> owner) {
  AnyArray array{std::make_shared<Storage>(exec, elements.label), elements, type};
  array.storage->memory = std::move(owner);
  array.elements.name = "the array";
  array.elements.label = array.storage->label.c_str();
  return array;
}

AnyArray AnyArray::copy_of(Exec exec, const char* operation, const Operand& source,
                           ElementType type, MemorySpace space) {
  Checks(exec, operation, Use::copy).reachable(source);
  AnyArray result = allocate(exec, operation, extents_of(source), type, source.label, space);
  detail::copy(exec, source, result.elements);
  return result;
}

const AnyArray* as_array(nb::handle object) {
  static PyTypeObject* const type = reinterpret_cast<PyTypeObject*>(nb::type<AnyArray>().ptr());
  return Py_TYPE(object.ptr()) == type && nb::inst_ready(object) ? nb::inst_ptr<AnyArray>(object)
                                                                 : nullptr;
}

}  // namespace yoke::detail::python
