#include "call.hpp"

namespace yoke::detail::python {

void Argument::expect_rank(int rank) const {
  if (elements().rank != rank)
    refuse<WrongType>("has rank ", elements().rank, ", but it must have rank ", rank,
                      "; reshape it");
}

void Argument::refuse_type(const std::string& wanted) const {
  refuse<WrongType>("holds ", name_of(type()), ", but its dtype must be ", wanted,
                    "; convert it with astype");
}

IndexOperand Argument::indices() const {
  using enum ElementType::Kind;
  const auto [kind, bits] = type();
  if ((kind != signed_integer && kind != unsigned_integer) || bits < 32)
    refuse_type("int32, int64, uint32 or uint64");
  expect_rank(1);
  return {elements(), kind == signed_integer, 0};
}

ScalarArgument::ScalarArgument(const Call& call, const char* name, ScalarLike scalar) {
  PyObject* const object = scalar.object.ptr();
  if (!PyFloat_Check(object) && !PyLong_Check(object) && nb::hasattr(object, "__dlpack__")) {
    stored_ = std::make_unique<Input>(call, name, ArrayLike{object}, 0);
    if (stored_->elements().space() != MemorySpace::host) return;
    const bool is_number = with_element(stored_->type(), [&]<class T>(T) {
      number_ = static_cast<double>(*static_cast<const T*>(stored_->elements().data));
    });
    if (!is_number) stored_->refuse_type("real");
    stored_.reset();
    return;
  }
  number_ = PyFloat_AsDouble(object);
  if (number_ == -1 && PyErr_Occurred() != nullptr) {
    const nb::python_error error;
    fail<WrongType>(call.operation, ": ", name, " must be a real number or an array of rank 0: ",
                    nb::str(error.value()).c_str());
  }
}

}  // namespace yoke::detail::python
