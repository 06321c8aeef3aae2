#pragma once

#include <concepts>
#include <cstddef>

#include "yoke/core/config.hpp"

namespace yoke {

/// One Index per dimension, written as a braced list of exactly `Rank` integers of any types.
template <int Rank>
class Indices {
  static_assert(Rank >= 0 && Rank <= max_rank, "yoke's ranks go from 0 to 6");

 public:
  template <std::integral... Integers>
    requires(sizeof...(Integers) == Rank)
  YOKE_FUNCTION constexpr Indices(Integers... values) : values_{static_cast<Index>(values)...} {}

  /// The same value in every dimension.
  YOKE_FUNCTION static constexpr Indices all(Index value) { return Indices(Repeat{value}); }

  YOKE_FUNCTION constexpr Index operator[](int dimension) const { return values_[dimension]; }
  YOKE_FUNCTION constexpr Index& operator[](int dimension) { return values_[dimension]; }
  YOKE_FUNCTION constexpr const Index* data() const { return values_; }

  YOKE_FUNCTION friend constexpr bool operator==(const Indices& a, const Indices& b) {
    for (int d = 0; d != Rank; ++d) {
      if (a[d] != b[d]) return false;
    }
    return true;
  }

 private:
  struct Repeat {
    Index value;
  };

  YOKE_FUNCTION constexpr explicit Indices(Repeat repeat) : values_{} {
    for (Index& value : values_) value = repeat.value;
  }

  Index values_[Rank > 0 ? Rank : 1];
};

/// The number of elements along each dimension.
template <int Rank>
using Extents = Indices<Rank>;

/// The distance, in elements, between neighbours along each dimension.
template <int Rank>
using Strides = Indices<Rank>;

/// How subscripts map to memory. The first two allow a padded pitch.
enum class Layout : std::uint8_t {
  row_major,     ///< The last subscript has stride 1.
  column_major,  ///< The first subscript has stride 1.
  strided,       ///< Any strides, negative and zero included.
};

namespace detail {

/// The dimension whose stride the layout fixes at 1, or -1.
YOKE_FUNCTION constexpr int unit_dimension(Layout layout, int rank) {
  if (layout == Layout::strided || rank == 0) return -1;
  return layout == Layout::row_major ? rank - 1 : 0;
}

/// The strides of elements with no gaps between them. `strided` is laid out by rows.
template <int Rank>
YOKE_FUNCTION constexpr Strides<Rank> dense_strides(const Extents<Rank>& extents, Layout layout) {
  auto strides = Strides<Rank>::all(1);
  Index stride = 1;
  for (int step = 0; step != Rank; ++step) {
    const int d = layout == Layout::column_major ? step : Rank - 1 - step;
    strides[d] = stride;
    stride *= larger(extents[d], Index{1});
  }
  return strides;
}

/// The bytes that the extents hold. Throws, naming `owner`, for a negative or overflowing size.
std::size_t checked_bytes(const char* owner, const char* label, const Index* extents, int rank,
                          std::size_t element_size);

/// Throws unless the extents, strides and pointer describe memory that could exist.
void check_view(const void* data, const Index* extents, const Index* strides, int rank,
                std::size_t element_size, Layout layout);

}  // namespace detail
}  // namespace yoke
