#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "yoke/core/access.hpp"
#include "yoke/core/config.hpp"
#include "yoke/core/extents.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke {

namespace detail {

/// Selects the View constructor that trusts its arguments.
struct Unchecked {};

/// Fills what would be a View's padding. By it `sim` finds the views among a kernel's captures.
inline constexpr std::uint32_t view_tag = 0xb7e1'5160;

YOKE_FUNCTION constexpr bool layout_converts(Layout from, Layout to, int rank) {
  return to == Layout::strided || unit_dimension(from, rank) == unit_dimension(to, rank);
}

}  // namespace detail

/// Elements that something else owns: a pointer, extents, strides and a memory space.
/// It is trivially copyable, so kernels capture it by value. `View<const T>` only reads.
template <class T, int Rank = 1, Layout L = Layout::row_major>
class View {
  static_assert(std::is_trivially_copyable_v<T>, "a View's elements must be trivially copyable");

 public:
  using Element = T;
  static constexpr int rank = Rank;
  static constexpr Layout layout = L;

  /// A view of nothing.
  View() = default;

  /// Wraps dense memory. Throws for a bad size, or for a null pointer with elements.
  View(T* data, const Extents<Rank>& extents, MemorySpace space = MemorySpace::host)
      : data_(data), extents_(extents), location_{space} {
    detail::checked_bytes("View", "", extents_.data(), Rank, sizeof(T));
    strides_ = detail::dense_strides(extents_, L);
    detail::check_view(data_, extents_.data(), strides_.data(), Rank, sizeof(T), L);
  }

  /// Wraps memory with the given strides. Also throws if they contradict the layout.
  View(T* data, const Extents<Rank>& extents, const Strides<Rank>& strides,
       MemorySpace space = MemorySpace::host)
      : data_(data), extents_(extents), strides_(strides), location_{space} {
    detail::check_view(data_, extents_.data(), strides_.data(), Rank, sizeof(T), L);
  }

  YOKE_FUNCTION View(detail::Unchecked, T* data, const Extents<Rank>& extents,
                     const Strides<Rank>& strides, detail::Location location)
      : data_(data), extents_(extents), strides_(strides), location_(location) {}

  /// Adds `const`, or forgets the layout.
  template <class U, Layout From>
    requires(std::is_convertible_v<U (*)[], T (*)[]> && detail::layout_converts(From, L, Rank))
  YOKE_FUNCTION View(const View<U, Rank, From>& other)
      : View(detail::Unchecked{}, other.data(), other.extents(), other.strides(),
             other.location()) {}

  /// The element at these subscripts. They are checked only in files that were added `CHECKED`.
  /// Such a file has an instance of its own, which the linker cannot swap for an unchecked one.
  template <std::integral... Integers, bool Checked = detail::checks_views>
  YOKE_FUNCTION T& operator()(Integers... subscripts) const {
    static_assert(sizeof...(Integers) == Rank, "a View takes one subscript per dimension");
    if constexpr (Checked) {
      detail::check_access<L>(Indices<Rank>(subscripts...), extents_, location_,
                              std::make_integer_sequence<int, Rank>{});
    }
    return data_[offset<0>(static_cast<Index>(subscripts)...)];
  }

  /// The address of the element whose subscripts are all 0.
  YOKE_FUNCTION T* data() const { return data_; }
  YOKE_FUNCTION Index extent(int dimension) const { return extents_[dimension]; }
  YOKE_FUNCTION Index stride(int dimension) const { return strides_[dimension]; }
  YOKE_FUNCTION const Extents<Rank>& extents() const { return extents_; }
  YOKE_FUNCTION const Strides<Rank>& strides() const { return strides_; }
  YOKE_FUNCTION MemorySpace memory_space() const { return location_.space; }
  YOKE_FUNCTION detail::Location location() const { return location_; }

  /// The number of elements.
  YOKE_FUNCTION Index size() const {
    Index count = 1;
    for (int d = 0; d != Rank; ++d) count *= extents_[d];
    return count;
  }

 private:
  template <int Dimension>
  YOKE_FUNCTION Index offset() const {
    return 0;
  }

  template <int Dimension, class... Rest>
  YOKE_FUNCTION Index offset(Index first, Rest... rest) const {
    if constexpr (Dimension == detail::unit_dimension(L, Rank)) {
      return first + offset<Dimension + 1>(rest...);
    } else {
      return first * strides_[Dimension] + offset<Dimension + 1>(rest...);
    }
  }

  T* data_ = nullptr;
  Extents<Rank> extents_ = Extents<Rank>::all(0);
  Strides<Rank> strides_ = Strides<Rank>::all(1);
  detail::Location location_;
  std::uint32_t tag_ = detail::view_tag + Rank;
};

namespace detail {

template <class T>
inline constexpr bool is_view = false;
template <class T, int Rank, Layout L>
inline constexpr bool is_view<View<T, Rank, L>> = true;

template <class C>
concept Contiguous = !is_view<std::remove_cvref_t<C>> && requires(C& container) {
  requires std::is_pointer_v<decltype(container.data())>;
  container.size();
  container.begin();
};

/// Like std::span, whose elements outlive it.
template <class C>
concept Borrowing = requires { typename std::remove_cvref_t<C>::element_type; };

template <class C>
using ContainerElement = std::remove_pointer_t<decltype(std::declval<C&>().data())>;

/// Throws unless `extents` holds exactly `size` elements.
void check_reshape(Index size, const Index* extents, int rank);

}  // namespace detail

/// A view of a std::vector, std::array, std::span or the like. A temporary owner does not compile.
template <detail::Contiguous C>
  requires(std::is_lvalue_reference_v<C> || detail::Borrowing<C>)
View<detail::ContainerElement<C>> view(C&& container) {
  return {container.data(), {container.size()}};
}

/// A container seen with more dimensions: `view<2>(values, {rows, columns})`.
/// Throws unless the extents hold as many elements as the container.
template <int Rank, Layout L = Layout::row_major, detail::Contiguous C>
  requires(std::is_lvalue_reference_v<C> || detail::Borrowing<C>)
View<detail::ContainerElement<C>, Rank, L> view(C&& container, const Extents<Rank>& extents) {
  detail::check_reshape(static_cast<Index>(container.size()), extents.data(), Rank);
  return {container.data(), extents};
}

/// A view of `size` elements at `data`, which live in `space`.
template <class T, std::integral Integer>
View<T> view(T* data, Integer size, MemorySpace space = MemorySpace::host) {
  return {data, {size}, space};
}

}  // namespace yoke
