#pragma once

// The checks of a call's arguments. A short operation on the CPU takes a few nanoseconds, so each
// check is inline as far as a comparison or two that most arguments pass. Compiled code settles the
// other cases, and words the errors.

#include <cstdint>
#include <string>

#include "yoke/backends/operands.hpp"
#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail {

/// An operand in an error: `x`, or `x ("label")`.
std::string describe(const Operand& operand);

/// `x is 3x4`.
std::string describe_shape(const Operand& operand);

/// Throws: the two shapes break `rule`.
[[noreturn]] void refuse_shapes(const char* operation, const Operand& a, const Operand& b,
                                const char* rule);

void expect_reachable(const Backend& backend, const char* operation, Use use, const Operand& x);

// These two are exact, so that interleaved views and blocks of one matrix may be used together.
// They refuse hand-made strides that are so tangled that the search runs long.
void expect_no_overlap(const char* operation, const Operand& input, const Operand& output);
void expect_distinct_elements(const char* operation, const Operand& output);

/// The addresses [begin, end).
struct AddressRange {
  std::uintptr_t begin;
  std::uintptr_t end;

  bool intersects(const AddressRange& other) const {
    return (end > other.begin) & (other.end > begin);  // Either alone would be a branch to guess.
  }
};

/// From an operand's lowest byte to its highest. It means nothing if the operand is empty.
template <class X>
[[gnu::always_inline]] inline AddressRange address_range(const X& x) {
  const auto first = reinterpret_cast<std::uintptr_t>(x.address());
  AddressRange range{first, first + static_cast<std::uintptr_t>(x.element_bytes)};
  for (int d = 0; d != x.rank; ++d) {
    const std::uintptr_t span = static_cast<std::uintptr_t>(x.extent(d) - 1) *
                                static_cast<std::uintptr_t>(x.stride(d)) *
                                static_cast<std::uintptr_t>(x.element_bytes);
    if (seldom(x.stride(d) < 0)) {
      range.begin += span;
    } else {
      range.end += span;
    }
  }
  return range;
}

/// Whether each stride steps over all that the faster dimensions span, by rows or by columns. Then
/// no two elements are one.
template <class X>
[[gnu::always_inline]] inline bool has_nested_strides(const X& x) {
  if (x.rank == 0) return true;
  const int last = x.rank - 1;
  bool by_rows = x.stride(last) > 0;
  bool by_columns = x.stride(0) > 0;
  for (int d = 0; d != last; ++d) {
    // Unsigned, since the strides of an empty view may be anything.
    const auto spanned = [&](int faster) {
      return static_cast<Index>(static_cast<std::uint64_t>(x.stride(faster)) *
                                static_cast<std::uint64_t>(x.extent(faster)));
    };
    by_rows = by_rows && x.stride(d) >= spanned(d + 1);
    by_columns = by_columns && x.stride(d + 1) >= spanned(d);
  }
  return by_rows || by_columns;
}

/// Whether two operands of one shape are the same elements in the same order.
template <class X, class Y>
[[gnu::always_inline]] inline bool identical(const X& x, const Y& y) {
  for (int d = 0; d != x.rank; ++d) {
    if (x.stride(d) != y.stride(d) && x.extent(d) > 1) return false;
  }
  return x.address() == y.address();
}

/// A checked operand, for a kernel.
template <class T, int Rank>
View<T, Rank, Layout::strided> strided_view(const Operand& operand) {
  auto extents = Extents<Rank>::all(0);
  Strides<Rank> strides = extents;
  for (int d = 0; d < Rank; ++d) {
    extents[d] = operand.extents[d];
    strides[d] = operand.strides[d];
  }
  return {Unchecked{}, static_cast<T*>(operand.data), extents, strides, operand.location};
}

/// The checks of one call, on `Named` arguments or Operands. Each throws an error that starts with
/// the operation's name.
class Checks {
 public:
  Checks(const ExecutionSpace& exec, const char* operation, Use use = Use::compute)
      : backend_(exec.backend()), operation_(operation), use_(use) {}

  template <class X>
  [[gnu::always_inline]] void reachable(const X& x) const {
    if (seldom(!backend_.is_synchronous()) || seldom(x.space() == MemorySpace::device) ||
        seldom(x.address() == nullptr)) {
      expect_reachable(backend_, operation_, use_, x);
    }
  }

  /// Reachable, and no two of its elements are one.
  template <class Out>
  [[gnu::always_inline]] void writable(const Out& output) const {
    reachable(output);
    if (seldom(!detail::has_nested_strides(output))) expect_distinct_elements(operation_, output);
  }

  /// For a result that goes back to the caller, who waits for it.
  [[gnu::always_inline]] void returned_value() const {
    if (seldom(backend_.tape() != nullptr)) {
      backend_.refuse_while_recording(operation_, "a returned value, unlike a rank-0 output,");
    }
  }

  /// Where a pattern's result goes: to `queued`, or if that is null, back to the caller.
  void result(const Operand* queued) const {
    queued != nullptr ? writable(*queued) : returned_value();
  }

  template <class X, class Y>
  [[gnu::always_inline]] void same_shape(const X& x, const Y& y) const {
    for (int d = 0; d != x.rank; ++d) {
      if (x.extent(d) != y.extent(d)) refuse_shapes(operation_, x, y, "their shapes must be equal");
    }
  }

  /// Reachable, and shares no byte with the output.
  template <class In, class Out>
  [[gnu::always_inline]] void separate_input(const In& input, const Out& output) const {
    reachable(input);
    if (seldom(detail::address_range(input).intersects(detail::address_range(output)))) {
      expect_no_overlap(operation_, input, output);
    }
  }

  /// Of the output's shape, and either exactly the output or a separate input.
  template <class In, class Out>
  [[gnu::always_inline]] void elementwise_input(const In& input, const Out& output) const {
    same_shape(input, output);
    if (seldom(detail::identical(input, output))) return;
    separate_input(input, output);
  }

  /// A scalar as a kernel takes it. One in memory must be a separate input.
  template <class T, class S, class Out>
  [[gnu::always_inline]] Scalar<T> scalar(const S& source, const Out& output) const {
    if constexpr (std::is_same_v<S, T>) {
      return {source, nullptr};
    } else if constexpr (std::is_same_v<S, ScalarOperand<T>>) {
      return source.in_memory ? scalar<T>(source.memory, output) : scalar<T>(source.value, output);
    } else {
      separate_input(source, output);
      return {T{}, static_cast<const T*>(source.address())};
    }
  }

 private:
  const Backend& backend_;
  const char* operation_;
  Use use_;
};

}  // namespace yoke::detail
