#pragma once

// The arguments of a front function. Templates take them as `Named`, whose rank and layout let the
// compiler settle most checks. Compiled code and the C interface take them as `Operand`.

#include <type_traits>

#include "yoke/core/array.hpp"
#include "yoke/core/float_mode.hpp"

namespace yoke {

/// The element type of an Array or a View, without const.
template <ArrayOrView A>
using ElementOf = std::remove_const_t<typename std::remove_cvref_t<A>::Element>;

/// An Array or a View whose elements can be written.
template <class A>
concept Output =
    ArrayOrView<A> && !std::is_const_v<std::remove_pointer_t<decltype(std::declval<A&>().data())>>;

/// An Array or a View of floats or doubles.
template <class A>
concept RealInput = ArrayOrView<A> && Real<ElementOf<A>>;

template <class A>
concept RealOutput = RealInput<A> && Output<A>;

namespace detail {

template <ArrayOrView A>
inline constexpr int rank_of = std::remove_cvref_t<A>::rank;

}  // namespace detail

/// A rank-0 Array or View in which a T can be stored.
template <class R, class T>
concept ResultFor = Output<R> && detail::rank_of<R> == 0 && std::is_same_v<ElementOf<R>, T>;

/// A number, or a rank-0 Array or View whose value is read when the operation runs.
template <class S>
concept ScalarInput = std::is_arithmetic_v<S> || (ArrayOrView<S> && detail::rank_of<S> == 0);

namespace detail {

/// An Array or a View of any type and rank.
struct Operand {
  void* data;
  const char* name;   ///< The parameter's.
  const char* label;  ///< The Array's, or empty.
  Location location;
  int rank;
  Index element_bytes;
  Index extents[max_rank];  ///< Set up to the rank.
  Index strides[max_rank];

  void* address() const { return data; }
  MemorySpace space() const { return location.space; }
  Index extent(int dimension) const { return extents[dimension]; }
  Index stride(int dimension) const { return strides[dimension]; }

  Index size() const {
    Index count = 1;
    for (int d = 0; d < rank; ++d) count *= extents[d];
    return count;
  }

  /// Sets the strides to those of a row-major or column-major Array.
  void make_dense(Layout layout) {
    Index pitch = 1;
    for (int step = 0; step < rank; ++step) {
      const int d = layout == Layout::column_major ? step : rank - 1 - step;
      strides[d] = pitch;
      pitch *= larger(extents[d], Index{1});
    }
  }
};

/// It is not inlined, which keeps the seldom taken branches of the checks small.
template <ArrayOrView A>
[[gnu::noinline]] Operand operand(const char* name, const A& source) {
  const auto elements = yoke::view(source);
  Operand result;
  result.data = const_cast<ElementOf<A>*>(elements.data());
  result.name = name;
  result.label = "";
  if constexpr (is_array<A>) result.label = source.label().c_str();
  result.location = elements.location();
  result.rank = A::rank;
  result.element_bytes = sizeof(ElementOf<A>);
  for (int d = 0; d != A::rank; ++d) {
    result.extents[d] = elements.extent(d);
    result.strides[d] = elements.stride(d);
  }
  return result;
}

/// An Array or a View, and the name of its parameter. It has the accessors of an Operand.
template <ArrayOrView A>
struct Named {
  static constexpr int rank = A::rank;
  static constexpr Index element_bytes = sizeof(ElementOf<A>);

  const char* name;
  const A& source;

  void* address() const { return const_cast<ElementOf<A>*>(source.data()); }
  MemorySpace space() const { return source.memory_space(); }
  Index extent(int dimension) const { return source.extent(dimension); }
  Index size() const { return source.size(); }

  Index stride(int dimension) const {
    return dimension == unit_dimension(A::layout, rank) ? 1 : yoke::view(source).stride(dimension);
  }

  [[gnu::always_inline]] operator Operand() const { return detail::operand(name, source); }
};

template <ArrayOrView A>
Named<A> named(const char* name, const A& source) {
  return {name, source};
}

/// A scalar argument: the nearest T if it is a number, and else `Named`.
template <class T, ScalarInput S>
auto named_scalar(const char* name, const S& source) {
  if constexpr (ArrayOrView<S>) {
    static_assert(std::is_same_v<ElementOf<S>, T>,
                  "a scalar in memory must have the operands' element type");
    return detail::named(name, source);
  } else {
    return detail::nearest<T>(source);
  }
}

/// The same, for compiled code.
template <class T>
struct ScalarOperand {
  ScalarOperand(T number) : value(number), in_memory(false) {}
  ScalarOperand(const Operand& stored) : value(0), in_memory(true), memory(stored) {}

  template <class A>
  ScalarOperand(Named<A> stored) : ScalarOperand(Operand(stored)) {}

  T value;
  bool in_memory;
  Operand memory{};  ///< Set if `in_memory`.
};

template <class First, class... Rest>
constexpr void expect_same_elements() {
  static_assert((std::is_same_v<ElementOf<First>, ElementOf<Rest>> && ...),
                "the operands must have the same element type");
}

template <class First, class... Rest>
constexpr void expect_alike() {
  expect_same_elements<First, Rest...>();
  static_assert(((rank_of<First> == rank_of<Rest>) && ...), "the operands must have the same rank");
}

}  // namespace detail
}  // namespace yoke
