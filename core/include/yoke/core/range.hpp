#pragma once

#include <concepts>

#include "yoke/core/extents.hpp"

namespace yoke {

/// The highest rank of a Range.
inline constexpr int max_range_rank = max_rank;

/// The most items in a block: CUDA's limit, kept on every backend.
inline constexpr int max_block_size = 1024;

/// The indices from `begin` up to, but not including, `end` in each dimension. It is empty if an
/// end is not above its begin. The last index is the fastest, or the first if it is column-major.
template <int Rank, Layout L = Layout::row_major>
class Range {
  static_assert(Rank >= 1 && Rank <= max_range_rank, "a Range's rank goes from 1 to 6");
  static_assert(L != Layout::strided, "a Range is row-major or column-major");

 public:
  static constexpr int rank = Rank;
  static constexpr Layout layout = L;

  Range(const Indices<Rank>& begin, const Indices<Rank>& end) : begin_(begin), end_(end) {}

  /// From 0 in each dimension: `Range<2>({m, n})` or `Range(a.extents())`.
  explicit Range(const Extents<Rank>& extents) : Range(Indices<Rank>::all(0), extents) {}

  /// Settles `Range<1>({n})`, which would otherwise be ambiguous.
  template <std::integral Integer>
    requires(Rank == 1)
  explicit Range(const Integer (&extent)[1]) : Range(0, extent[0]) {}

  /// The same range, with the threads of a GPU block along each dimension for `parallel_for`.
  /// Results do not depend on it. A launch throws for more than 1,024 threads.
  Range with_block(const Extents<Rank>& threads) const {
    Range result = *this;
    result.block_ = threads;
    result.has_block_ = true;
    return result;
  }

  const Indices<Rank>& begin() const { return begin_; }
  const Indices<Rank>& end() const { return end_; }

  bool has_block() const { return has_block_; }

  /// All 0 unless it was chosen.
  const Extents<Rank>& block() const { return block_; }

 private:
  Indices<Rank> begin_;
  Indices<Rank> end_;
  Extents<Rank> block_ = Extents<Rank>::all(0);
  bool has_block_ = false;
};

namespace detail {

template <class T>
inline constexpr bool is_range = false;
template <int Rank, Layout L>
inline constexpr bool is_range<Range<Rank, L>> = true;

}  // namespace detail

}  // namespace yoke
