#pragma once

#include <concepts>
#include <cstdint>

#include "yoke/core/reducers.hpp"
#include "yoke/core/segments.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail {

template <class T>
concept WordSized = sizeof(T) == 4 || sizeof(T) == 8;

/// A vector of indices. Their type is no template parameter, so that a kernel is compiled once.
struct IndexVector {
  void* data;
  Index stride;
  OffsetType type;

  /// One of 2^63 or more is negative.
  YOKE_FUNCTION Index get(Index i) const {
    if (type == OffsetType::any_64) return static_cast<const Index*>(data)[i * stride];
    const std::uint32_t word = static_cast<const std::uint32_t*>(data)[i * stride];
    return type == OffsetType::signed_32 ? Index{static_cast<std::int32_t>(word)} : Index{word};
  }

  YOKE_FUNCTION void set(Index i, Index value) const {
    if (type == OffsetType::any_64) {
      static_cast<Index*>(data)[i * stride] = value;
    } else {
      static_cast<std::uint32_t*>(data)[i * stride] = static_cast<std::uint32_t>(value);
    }
  }
};

/// Such a vector as an argument.
struct IndexOperand : Operand {
  bool is_signed;
  Index first;  ///< The index that stands for the first element: 0, or 1 for Fortran.

  IndexVector vector() const {
    const OffsetType narrow = is_signed ? OffsetType::signed_32 : OffsetType::unsigned_32;
    return {data, strides[0], element_bytes == 8 ? OffsetType::any_64 : narrow};
  }

  /// Throws unless its type holds `index`, counted from `first`.
  void expect_room_for(const char* operation, Index index) const;
};

template <ArrayOrView A>
IndexOperand index_operand(const char* name, const A& source) {
  static_assert(A::rank == 1 && std::integral<ElementOf<A>> && WordSized<ElementOf<A>>,
                "indices must be a vector of 32-bit or 64-bit integers");
  return {detail::operand(name, source), std::is_signed_v<ElementOf<A>>, 0};
}

}  // namespace yoke::detail
