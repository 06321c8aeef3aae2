#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "yoke/core/allocation.hpp"
#include "yoke/core/execution_space.hpp"
#include "yoke/core/view.hpp"

namespace yoke {

/// Asks for an Array whose elements are not zeroed.
struct Uninitialized {};
inline constexpr Uninitialized uninitialized{};

namespace detail {

// Puts a sentence into the signature that the compiler quotes. nvcc would spell it letter by
// letter.
#ifdef __NVCC__
struct InAKernelCaptureItsView {};
using CopyAdvice = InAKernelCaptureItsView;
#else
template <std::size_t Length>
struct Sentence {
  constexpr Sentence(const char (&text)[Length]) {
    for (std::size_t i = 0; i < Length; ++i) letters[i] = text[i];
  }

  char letters[Length]{};
};

template <Sentence>
struct Advice {};

using CopyAdvice = Advice<"an Array cannot be copied; in a kernel, capture its view()">;
#endif

/// The space that made an array. Throws if none did, or if that is being recorded.
ExecutionSpace resizing_space(const Allocation& memory, const std::string& label);

struct DenseElements {
  void* data;
  const Index* extents;
  const Index* strides;
};

/// Copies the elements that both shapes hold. The algorithms define these two.
void copy_common(const ExecutionSpace& exec, DenseElements from, DenseElements to, int rank,
                 std::size_t element_bytes, Location location);

}  // namespace detail

/// Owns dense elements in one memory space. It is move-only and keeps its queue alive, so it may be
/// destroyed while work on that queue still uses it.
template <class T, int Rank = 1, Layout L = Layout::row_major>
class Array {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "an Array's elements must be trivially copyable and not const");
  static_assert(alignof(T) <= 64, "an Array's elements may be aligned to at most 64 bytes");
  static_assert(L != Layout::strided,
                "an Array is row-major or column-major; slice it for strides");

 public:
  using Element = T;
  static constexpr int rank = Rank;
  static constexpr Layout layout = L;

  /// An array of nothing, to be assigned to later.
  Array() = default;

  /// Zeroed elements, by default in `exec`'s own memory. The label appears in errors. Device memory
  /// is zeroed on `exec`'s queue, and the other spaces before this returns.
  /// Throws for a negative or overflowing size, or when memory runs out.
  Array(const ExecutionSpace& exec, const Extents<Rank>& extents, std::string label = {},
        MemorySpace space = MemorySpace::device)
      : Array(uninitialized, exec, extents, std::move(label), space) {
    exec.backend().refuse_while_recording("Array", "making a zeroed array");
    exec.backend().refuse_beside_recording("Array");
    if (size() == 0) return;
    exec.backend().zero(data(), static_cast<std::size_t>(size()) * sizeof(T), memory_space());
  }

  /// The same, with whatever bytes the memory held.
  Array(Uninitialized, const ExecutionSpace& exec, const Extents<Rank>& extents,
        std::string label = {}, MemorySpace space = MemorySpace::device)
      : label_(std::move(label)),
        memory_(exec.backend(),
                detail::checked_bytes("Array", label_.c_str(), extents.data(), Rank, sizeof(T)),
                space, "Array", label_.c_str()),
        view_(detail::Unchecked{}, memory_.as<T>(), extents, detail::dense_strides(extents, L),
              memory_.location()) {}

  // These three only tell a kernel that captured an Array what to do.
  Array(const Array&, detail::CopyAdvice = {}) = delete;

  template <std::same_as<Array> Other>
  Array(Other&) {
    static_assert(detail::never<Other>,
                  "an Array cannot be copied; in a kernel, capture its view()");
  }

  template <std::integral... Integers>
  YOKE_FUNCTION decltype(auto) operator()(Integers...) const {
    static_assert(detail::never<T, Integers...>,
                  "an Array has no subscripts; in a kernel, capture its view() in its place");
    return *view_.data();
  }

  Array(Array&& other) noexcept
      : label_(std::move(other.label_)),
        memory_(std::move(other.memory_)),
        view_(std::exchange(other.view_, {})) {}

  Array& operator=(Array&& other) noexcept {
    if (this != __builtin_addressof(other)) {
      label_ = std::move(other.label_);
      memory_ = std::move(other.memory_);
      view_ = std::exchange(other.view_, {});
    }
    return *this;
  }

  ~Array() = default;

  /// The elements. The view does not keep them alive, so a temporary Array has none.
  YOKE_FUNCTION View<T, Rank, L> view() & { return view_; }
  YOKE_FUNCTION View<const T, Rank, L> view() const& { return view_; }
  void view() const&& = delete;

  T* data() { return view_.data(); }
  const T* data() const { return view_.data(); }
  Index size() const { return view_.size(); }
  Index extent(int dimension) const { return view_.extent(dimension); }
  const Extents<Rank>& extents() const { return view_.extents(); }
  const std::string& label() const { return label_; }

  /// Where the elements really are: `host` for every array of a `serial` or `cpu` space.
  MemorySpace memory_space() const { return view_.memory_space(); }

  /// Changes the shape. Elements that both shapes hold keep their values, and the rest are zero.
  /// Unless the shape is the same, the elements move, so earlier views are no longer valid. It is
  /// queued for device memory, and waits for any other. If it throws, nothing has changed.
  void resize(const Extents<Rank>& extents) {
    const ExecutionSpace exec = detail::resizing_space(memory_, label_);
    if (extents == view_.extents()) return;
    Array resized(exec, extents, label_, memory_space());
    detail::copy_common(exec, {data(), view_.extents().data(), view_.strides().data()},
                        {resized.data(), extents.data(), resized.view_.strides().data()}, Rank,
                        sizeof(T), view_.location());
    *this = std::move(resized);
  }

  /// Says that work on `other` uses this array too, so that its memory is not reused before that
  /// queue has passed the free. It does not order the queues: `wait_for` does.
  void used_on(const ExecutionSpace& other) const { memory_.used_on(other.backend()); }

  /// For yoke's own use.
  const detail::Allocation& allocation() const { return memory_; }

 private:
  std::string label_;
  mutable detail::Allocation memory_;  // Reading an array on another queue also extends its life.
  View<T, Rank, L> view_;
};

namespace detail {

template <class T>
inline constexpr bool is_array = false;
template <class T, int Rank, Layout L>
inline constexpr bool is_array<Array<T, Rank, L>> = true;

}  // namespace detail

/// An Array or a View.
template <class A>
concept ArrayOrView =
    detail::is_array<std::remove_cvref_t<A>> || detail::is_view<std::remove_cvref_t<A>>;

/// A View, or an Array that outlives the expression.
template <class A>
concept Viewable =
    ArrayOrView<A> && (std::is_lvalue_reference_v<A> || detail::is_view<std::remove_cvref_t<A>>);

/// The view of an Array, or a View itself.
template <class T, int Rank, Layout L>
YOKE_FUNCTION View<T, Rank, L> view(const View<T, Rank, L>& elements) {
  return elements;
}

template <class A>
  requires detail::is_array<std::remove_const_t<A>>
YOKE_FUNCTION auto view(A& array) {
  return array.view();
}

template <class T, int Rank, Layout L>
void view(const Array<T, Rank, L>&&) = delete;

}  // namespace yoke
