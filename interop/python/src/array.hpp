#pragma once

#include <memory>
#include <span>

#include "element_types.hpp"

namespace yoke::detail::python {

/// The memory of a yoke.Array and its views. It holds nothing of Python's, so the last owner may
/// die on any thread, and after Python has.
struct Storage {
  Storage(const ExecutionSpace& queue, std::string name) : exec(queue), label(std::move(name)) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() { wait_for_consumers(); }

  /// Waits for the work that other libraries have queued on it. Their streams are unknown by now.
  void wait_for_consumers() const noexcept;

  ExecutionSpace exec;  ///< Waits for each use of the memory that yoke queues elsewhere.
  std::string label;
  std::shared_ptr<void> memory;
  bool has_gpu_consumers = false;
};

/// A yoke.Array: all or part of a storage.
struct AnyArray {
  std::shared_ptr<Storage> storage;
  Operand elements;
  ElementType type;

  /// Its elements are uninitialised.
  static AnyArray allocate(Exec exec, const char* owner, std::span<const Index> extents,
                           ElementType type, std::string label = {},
                           MemorySpace space = MemorySpace::device,
                           Layout layout = Layout::row_major);

  /// Elements that `owner` keeps.
  static AnyArray adopt(Exec exec, const Operand& elements, ElementType type,
                        std::shared_ptr<void> owner);

  /// A row-major copy, in `space`. It waits if that is the host's pageable memory.
  static AnyArray copy_of(Exec exec, const char* operation, const Operand& source, ElementType type,
                          MemorySpace space);

  /// The same on the array's own queue.
  AnyArray copy_in(const char* operation, MemorySpace space) const {
    const WithoutGil unlocked;
    return copy_of(storage->exec, operation, elements, type, space);
  }
};

inline std::span<const Index> extents_of(const Operand& x) {
  return {x.extents, static_cast<std::size_t>(x.rank)};
}

/// The yoke.Array that an object is, or null.
const AnyArray* as_array(nb::handle object);

/// Adds DLPack's methods.
void bind_export(nb::class_<AnyArray>& array);

/// Python's buffer protocol, for memory that the host reaches.
int get_buffer(PyObject* self, Py_buffer* view, int flags) noexcept;
void release_buffer(PyObject* self, Py_buffer* view) noexcept;

}  // namespace yoke::detail::python
