#pragma once

// Views and queues that yoke and Kokkos 3.4 to 5 share. Nothing here copies an element or waits.

#include <Kokkos_Core.hpp>
#include <string>
#include <type_traits>
#include <utility>

#include "yoke/backends/select_space.hpp"
#include "yoke/core/array.hpp"
#include "yoke/core/error.hpp"

namespace yoke {

namespace detail::kokkos {

template <class Space>
constexpr MemorySpace memory_space() {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (std::is_same_v<Space, Kokkos::CudaSpace>) {
    return MemorySpace::device;
  } else if constexpr (std::is_same_v<Space, Kokkos::CudaUVMSpace>) {
    return MemorySpace::unified;
  } else if constexpr (std::is_same_v<Space, Kokkos::CudaHostPinnedSpace>) {
    return MemorySpace::pinned;
  } else
#endif
  {
    static_assert(std::is_same_v<Space, Kokkos::HostSpace>,
                  "yoke knows Kokkos's HostSpace and its three CUDA memory spaces");
    return MemorySpace::host;
  }
}

/// Whether memory may go by the name of another space.
constexpr bool passes_for(MemorySpace actual, MemorySpace named) {
  if (named == MemorySpace::host) return actual != MemorySpace::device;
  return actual == named || (named == MemorySpace::device && actual == MemorySpace::unified);
}

template <class KokkosLayout>
constexpr Layout layout_of() {
  if constexpr (std::is_same_v<KokkosLayout, Kokkos::LayoutRight>) {
    return Layout::row_major;
  } else if constexpr (std::is_same_v<KokkosLayout, Kokkos::LayoutLeft>) {
    return Layout::column_major;
  } else {
    static_assert(std::is_same_v<KokkosLayout, Kokkos::LayoutStride>,
                  "yoke knows Kokkos's LayoutRight, LayoutLeft and LayoutStride");
    return Layout::strided;
  }
}

template <Layout L>
using LayoutFor = std::conditional_t<
    L == Layout::row_major, Kokkos::LayoutRight,
    std::conditional_t<L == Layout::column_major, Kokkos::LayoutLeft, Kokkos::LayoutStride>>;

/// `T**` for rank 2.
template <class T, int Rank>
struct DataType : DataType<T*, Rank - 1> {};

template <class T>
struct DataType<T, 0> {
  using Type = T;
};

template <class KokkosLayout, class V, int... D>
KokkosLayout describe(const V& elements, std::integer_sequence<int, D...>) {
  constexpr Layout layout = layout_of<KokkosLayout>();
  if constexpr (layout == Layout::strided) {
    KokkosLayout result;
    for (int d = 0; d != V::rank; ++d) {
      if (elements.stride(d) < 0 && elements.extent(d) > 1) {
        throw Error("to_kokkos: dimension " + std::to_string(d) +
                    " has a negative stride, which Kokkos cannot express; copy it first");
      }
      result.dimension[d] = static_cast<std::size_t>(elements.extent(d));
      result.stride[d] = static_cast<std::size_t>(larger(elements.stride(d), Index{0}));
    }
    return result;
  } else {
    const auto dense = dense_strides(elements.extents(), layout);
    for (int d = 0; d != V::rank; ++d) {
      if (elements.stride(d) != dense[d] && elements.extent(d) > 1 && elements.size() > 0) {
        throw Error("to_kokkos: dimension " + std::to_string(d) + " has stride " +
                    std::to_string(elements.stride(d)) + ", but the Kokkos layout needs " +
                    std::to_string(dense[d]) + "; use to_kokkos<Space, Kokkos::LayoutStride>");
      }
    }
    return KokkosLayout(static_cast<std::size_t>(elements.extent(D))...);
  }
}

}  // namespace detail::kokkos

/// A Kokkos::View's elements, with its layout, padding and memory space. They are not kept alive.
template <class Data, class... Properties>
auto from_kokkos(const Kokkos::View<Data, Properties...>& source) {
  using Source = Kokkos::View<Data, Properties...>;
  constexpr auto rank = static_cast<int>(Source::rank);
  constexpr Layout layout = detail::kokkos::layout_of<typename Source::array_layout>();
  auto extents = Extents<rank>::all(0);
  auto strides = Strides<rank>::all(1);
  if constexpr (rank > 0) {
    for (int d = 0; d != rank; ++d) {
      extents[d] = static_cast<Index>(source.extent(d));
      if (d != detail::unit_dimension(layout, rank)) {
        strides[d] = static_cast<Index>(source.stride(d));
      }
    }
  }
  return View<typename Source::value_type, rank, layout>(
      source.data(), extents, strides,
      detail::kokkos::memory_space<typename Source::memory_space>());
}

/// An unmanaged Kokkos::View of an Array or a View. `Space` is a Kokkos memory or execution space.
/// The layout is the source's own unless one is named. Throws if the elements are not in that
/// space, or do not lie as that layout says: a padded pitch needs Kokkos::LayoutStride.
template <class Space = Kokkos::DefaultExecutionSpace, class KokkosLayout = void, Viewable A>
auto to_kokkos(A&& source) {
  namespace kokkos = detail::kokkos;
  const auto elements = yoke::view(source);
  using Source = std::remove_const_t<decltype(elements)>;
  using Chosen = std::conditional_t<std::is_void_v<KokkosLayout>, kokkos::LayoutFor<Source::layout>,
                                    KokkosLayout>;
  constexpr MemorySpace wanted = kokkos::memory_space<typename Space::memory_space>();
  if (elements.size() > 0 && !kokkos::passes_for(elements.memory_space(), wanted)) {
    throw Error(std::string("to_kokkos: the elements are in ") +
                to_string(elements.memory_space()) + " memory, but Kokkos's " +
                Space::memory_space::name() + " is " + to_string(wanted) +
                " memory; name another space, or copy them");
  }
  using Data = typename kokkos::DataType<typename Source::Element, Source::rank>::Type;
  return Kokkos::View<Data, Chosen, Space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
      elements.data(),
      kokkos::describe<Chosen>(elements, std::make_integer_sequence<int, Source::rank>{}));
}

/// A space whose work is in order with that of a Kokkos instance, with no fence between them. For
/// Kokkos::Cuda it shares the stream, so it and its arrays must die before the instance and before
/// Kokkos::finalize. For Serial, OpenMP and Threads it is `cpu` with as many threads.
/// Making one takes a while: keep it.
template <class Instance = Kokkos::DefaultExecutionSpace>
ExecutionSpace share_space(const Instance& instance = {}) {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (std::is_same_v<Instance, Kokkos::Cuda>) {
    return adopt_stream(instance.cuda_stream());
  } else
#endif
  {
    static_assert(std::is_same_v<typename Instance::memory_space, Kokkos::HostSpace>,
                  "yoke shares a Kokkos::Cuda instance, or one that runs on the host");
    return select_space("cpu:" + std::to_string(instance.concurrency()));
  }
}

}  // namespace yoke
