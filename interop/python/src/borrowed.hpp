#pragma once

#include "array.hpp"

namespace yoke::detail::python {

enum class Access : bool { read, write };

/// An argument's elements, for the length of a call. It comes from a yoke.Array, from Python's
/// buffer protocol, which is the quickest way to NumPy's, or through DLPack.
///
/// The call's queue waits for the work that the array's own has so far. When this ends, that one
/// waits for the call's, and the array is kept until the call's work is done. It needs the GIL for
/// both.
class Borrowed {
 public:
  /// With a null `exec`, it waits for the whole GPU at both ends. `name` must outlive it.
  Borrowed(const ExecutionSpace* exec, const char* operation, const char* name, nb::handle object,
           Access access);
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed();

  const Operand& elements() const { return elements_; }
  ElementType type() const { return type_; }

  /// Throws an error that names the operation and the argument.
  template <class Kind, class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail<Kind>(operation_, ": ", elements_.name, " ", parts...);
  }

 private:
  struct Buffer : Py_buffer {
    Buffer() { obj = nullptr; }  // NOLINT(cppcoreguidelines-pro-type-member-init)
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { PyBuffer_Release(this); }
  };

  void take_array(const AnyArray& array);
  bool take_buffer();
  void take_tensor();
  nb::object ask_for_capsule();
  void set_rank(int rank);
  void expect_aligned() const;
  void expect_writable() const;
  void hand_back();

  const ExecutionSpace* exec_;
  const char* operation_;
  nb::handle object_;
  Operand elements_;
  ElementType type_{};
  bool is_read_only_ = false;
  bool is_copy_ = false;

  // One of these holds the memory.
  const Storage* storage_ = nullptr;
  Buffer buffer_;
  nb::object tensor_;
};

/// Lets go of the arrays whose queued work is done.
void release_finished_arrays();

}  // namespace yoke::detail::python
