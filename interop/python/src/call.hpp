#pragma once

// What every bound operation does first: it borrows its arrays, and checks at run time what C++
// knows from types.

#include "borrowed.hpp"
#include "yoke/detail/index_vector.hpp"

namespace yoke::detail::python {

struct Call {
  Exec exec;
  const char* operation;
};

inline constexpr int any_rank = -1;

class Argument : public Borrowed {
 public:
  Argument(const Call& call, const char* name, ArrayLike array, Access access, int rank = any_rank)
      : Borrowed(&call.exec, call.operation, name, array.object, access) {
    if (rank != any_rank) expect_rank(rank);
  }

  operator const Operand&() const { return elements(); }

  void expect_rank(int rank) const;

  /// `because` names what sets the type.
  void expect_type(ElementType wanted, const char* because) const {
    if (type() != wanted) refuse_type(join(name_of(wanted), ", like ", because));
  }

  /// The type of another, and unless `rank` says otherwise, its rank.
  void expect_like(const Argument& other, int rank = any_rank) const {
    expect_type(other.type(), other.elements().name);
    expect_rank(rank != any_rank ? rank : other.elements().rank);
  }

  [[noreturn]] void refuse_type(const std::string& wanted) const;

  /// Calls `work` with a float or a double, whichever it holds.
  template <class Work>
  auto with_real(const Work& work) const {
    if (type() == element_type<double>) return work(double{});
    if (type() != element_type<float>) refuse_type("float32 or float64");
    return work(float{});
  }

  /// It must be a vector of 32-bit or 64-bit integers.
  IndexOperand indices() const;
};

struct Input : Argument {
  Input(const Call& call, const char* name, ArrayLike array, int rank = any_rank)
      : Argument(call, name, array, Access::read, rank) {}
};

struct Written : Argument {
  Written(const Call& call, const char* name, ArrayLike array, int rank = any_rank)
      : Argument(call, name, array, Access::write, rank) {}
};

/// A number, or an array of rank 0. One outside the host's pageable memory is read when the
/// operation runs.
class ScalarArgument {
 public:
  explicit ScalarArgument(double number) : number_(number) {}
  ScalarArgument(const Call& call, const char* name, ScalarLike scalar);

  template <Real T>
  ScalarOperand<T> as() const {
    if (stored_ == nullptr) return nearest<T>(number_);
    stored_->expect_type(element_type<T>, "the operands");
    return stored_->elements();
  }

 private:
  double number_ = 0;
  std::unique_ptr<Input> stored_;
};

/// Sets every element, of any type but a complex one.
void fill_any(const Call& call, ScalarLike value, const Argument& x);

}  // namespace yoke::detail::python
