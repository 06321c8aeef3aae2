#include "python.hpp"

namespace yoke::detail::python {
namespace {

/// Python's class for a kind of error.
template <class Kind>
PyObject* error_class = nullptr;

template <class Kind>
void bind_error(nb::module_& module, const char* name, nb::handle bases, const char* summary) {
  error_class<Kind> =
      PyErr_NewExceptionWithDoc(join("yoke._core.", name).c_str(), summary, bases.ptr(), nullptr);
  if (error_class<Kind> == nullptr) throw nb::python_error();
  module.attr(name) = nb::handle(error_class<Kind>);
}

template <class... Kinds>
PyObject* class_of(const Error& error) {
  PyObject* found = error_class<Error>;
  ((found = dynamic_cast<const Kinds*>(&error) != nullptr ? error_class<Kinds> : found), ...);
  return found;
}

}  // namespace

void translate_error(const std::exception_ptr& exception, void*) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    // A message may quote a file's name or its text, which need not be UTF-8.
    const std::string text = error.what();
    const nb::object message =
        nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
    if (message.is_valid())
      PyErr_SetObject(class_of<OutOfMemory, NoGpu, GpuFailure, WrongType, BadArray>(error),
                      message.ptr());
  }
}

void bind_errors(nb::module_& module) {
  bind_error<Error>(
      module, "Error", PyExc_RuntimeError,
      "Every failure in yoke. The message names the operation, the values and the remedy.");
  const nb::handle base = error_class<Error>;
  const auto also = [&](nb::handle other) { return nb::make_tuple(base, other); };
  bind_error<OutOfMemory>(module, "OutOfMemory", also(PyExc_MemoryError),
                          "An allocation failed. The space still works.");
  bind_error<NoGpu>(module, "NoGpu", base,
                    "The GPU that was asked for is missing, or cannot run this build.");
  bind_error<GpuFailure>(module, "GpuFailure", base, "CUDA refused a call, or a kernel faulted.");
  bind_error<WrongType>(module, "WrongType", also(PyExc_TypeError),
                        "An argument is no array, or its dtype or rank does not suit.");
  bind_error<BadArray>(
      module, "BadArray", also(PyExc_ValueError),
      "An array cannot be used where it lies, such as an output that is read-only.");
  nb::register_exception_translator(translate_error);
}

}  // namespace yoke::detail::python
