#pragma once

// What every C function does first: it checks at run time what C++ knows from types, and it keeps
// exceptions in.

#include <cstring>
#include <type_traits>

#include "yoke.h"
#include "yoke/core/execution_space.hpp"
#include "yoke/core/function_ref.hpp"
#include "yoke/core/message.hpp"
#include "yoke/detail/index_vector.hpp"

struct yoke_space {  // NOLINT(readability-identifier-naming)
  yoke::ExecutionSpace exec;
};

namespace yoke::detail::c {

/// `yoke_matrix` cannot fail, so it puts one of these in place of the rank. The view's first use is
/// then refused.
inline constexpr int unknown_layout = -0x10000;
inline constexpr int short_pitch = -0x10001;

/// The arguments of one call. Each member throws an error that starts with the operation's name.
class Call {
 public:
  explicit Call(const char* operation) : operation_(operation) {}

  const char* operation() const { return operation_; }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(operation_, ": ", parts...);
  }

  template <class T>
  T& required(const char* name, T* pointer) const {
    if (pointer == nullptr) refuse(name, " is null");
    return *pointer;
  }

  const ExecutionSpace& exec(const yoke_space* space) const {
    return required("the space", space).exec;
  }

  /// The C++ enumerator with the same number, which is from 0 to `last`.
  template <class Enum>
  Enum choice(const char* name, int number, Enum last) const {
    if (number < 0 || number > static_cast<int>(last)) {
      refuse(name, " is ", number, "; use one of its enumerators in yoke.h");
    }
    return static_cast<Enum>(number);
  }

  std::size_t element_bytes(const char* name, yoke_type type) const;
  void expect_possible_rank(const char* name, int rank) const;

  /// A view that could exist.
  Operand operand(const char* name, const yoke_view& view) const;

  /// One that also has this type and rank.
  Operand operand(const char* name, const yoke_view& view, yoke_type type, int rank) const;

  /// A vector of integers that count from `first`.
  IndexOperand indices(const char* name, const yoke_view& view, int first) const {
    if (view.type != YOKE_I32 && view.type != YOKE_I64)
      refuse_type(name, view.type, "YOKE_I32 or YOKE_I64");
    if (first != 0 && first != 1) refuse("first is ", first, "; indices count from 0 or 1");
    return {operand(name, view, view.type, 1), true, first};
  }

  /// Calls `work` with a float or a double, whichever the view holds.
  template <class Work>
  void with_real(const char* name, const yoke_view& view, const Work& work) const {
    if (view.type == YOKE_F32) return work(float{});
    if (view.type == YOKE_F64) return work(double{});
    refuse_type(name, view.type, "YOKE_F32 or YOKE_F64");
  }

  [[noreturn]] void refuse_type(const char* name, yoke_type type, const char* wanted) const;

  template <Real T>
  T scalar(const char*, double value) const {
    return nearest<T>(value);
  }

  template <Real T>
  ScalarOperand<T> scalar(const char* name, const yoke_view& view) const {
    const Operand stored = operand(name, view, std::is_same_v<T, float> ? YOKE_F32 : YOKE_F64, 0);
    if (view.memory != YOKE_HOST) return stored;
    T value;
    std::memcpy(&value, view.data, sizeof(T));
    return value;
  }

 private:
  const char* operation_;
};

/// Runs `work`, and turns what it throws into a status and this thread's message.
yoke_status guarded(const char* operation, FunctionRef<void(const Call&)> work);

}  // namespace yoke::detail::c
