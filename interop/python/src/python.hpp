#pragma once

// What the whole module shares: nanobind, the kinds of argument, two errors, and the GIL.

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include "yoke/core/execution_space.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::python {

namespace nb = nanobind;
using namespace nb::literals;

using Exec = const ExecutionSpace&;

/// An argument that is no array, or whose element type or rank does not suit.
class WrongType : public Error {
 public:
  using Error::Error;
};

/// An array that cannot be used where it lies.
class BadArray : public Error {
 public:
  using Error::Error;
};

/// Any object, under a name for signatures. The call checks it, since nanobind's error could name
/// no remedy.
template <const auto& Name>
struct Hinted {
  nb::handle object;
};

inline constexpr auto array_hint = nb::detail::const_name("yoke.protocols.ArrayLike");
inline constexpr auto scalar_hint = nb::detail::const_name("yoke.protocols.Scalar");
inline constexpr auto type_hint = nb::detail::const_name("object");

using ArrayLike = Hinted<array_hint>;
using ScalarLike = Hinted<scalar_hint>;
using TypeLike = Hinted<type_hint>;

/// Lets other threads run Python for a scope.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { retake(); }

  /// Calls `work` with the GIL.
  template <class Work>
  auto with_gil(const Work& work) const {
    struct Release {
      ~Release() { PyEval_SaveThread(); }
    };
    retake();
    const Release afterwards;
    return work();
  }

 private:
  void retake() const noexcept {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // Python is shutting down, and ends this daemon thread by unwinding. Destructors would then
      // touch Python, so the thread sleeps until the process ends.
      while (true) pause();
    }
  }

  PyThreadState* state_;
};

// Each adds a file's part of the module.
void bind_errors(nb::module_& module);
void bind_spaces(nb::module_& module);
void bind_array(nb::module_& module);
void bind_vectors(nb::module_& module);
void bind_reductions(nb::module_& module);
void bind_matrices(nb::module_& module);
void bind_particles(nb::module_& module);
void bind_functions(nb::module_& module);
void bind_sparse(nb::module_& module);
void bind_solvers(nb::module_& module);
void bind_compare(nb::module_& module);
void bind_extensions(nb::module_& module);

/// Sets Python's error for a yoke::Error, and throws any other exception again.
void translate_error(const std::exception_ptr& exception, void* = nullptr);

}  // namespace yoke::detail::python

template <const auto& Hint>
struct nanobind::detail::type_caster<yoke::detail::python::Hinted<Hint>> {
  NB_TYPE_CASTER(yoke::detail::python::Hinted<Hint>, Hint)

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    value.object = source;
    return true;
  }
};
