#pragma once

#include <algorithm>
#include <array>
#include <numeric>

#include "support.hpp"

namespace test {

/// Where a view's elements lie in a buffer.
template <int Rank>
struct Geometry {
  yoke::Extents<Rank> extents;
  yoke::Strides<Rank> strides;
  Index offset;
  Index span;  ///< From the buffer's start to past the last element.
};

/// Dense, with `offset` elements in front and `padding` after each line.
template <int Rank>
Geometry<Rank> dense(const yoke::Extents<Rank>& extents, Layout layout = Layout::row_major,
                     Index offset = 0, Index padding = 0) {
  Geometry<Rank> geometry{extents, extents, offset, 1};
  for (int step = 0; step < Rank; ++step) {
    const int d = layout == Layout::row_major ? Rank - 1 - step : step;
    geometry.strides[d] = geometry.span;
    geometry.span *= std::max(extents[d], Index{1}) + (step == 0 ? padding : 0);
  }
  geometry.span += offset;
  return geometry;
}

/// Any order of dimensions, with steps, padding, reversals and an offset. Half are plainly dense.
template <int Rank>
Geometry<Rank> scattered(Random& random, const yoke::Extents<Rank>& extents) {
  if (random.coin()) {
    const Layout layout = random.coin() ? Layout::row_major : Layout::column_major;
    const auto offset = random.pick<Index>({0, 0, 0, 1, 2, 3, 4});
    return dense(extents, layout, offset, random.pick<Index>({0, 0, 1, 4}));
  }
  std::array<int, Rank> order{};
  std::iota(order.begin(), order.end(), 0);
  for (int d = Rank - 1; d > 0; --d) std::swap(order[d], order[random.integer(0, d)]);
  Geometry<Rank> geometry{extents, extents, random.integer(0, 7), 0};
  geometry.span = geometry.offset;
  auto stride = random.pick<Index>({1, 1, 2, 3});
  for (const int d : order) {
    const Index extent = std::max(extents[d], Index{1});
    const bool backwards = random.integer(0, 3) == 0;
    geometry.strides[d] = backwards ? -stride : stride;
    if (backwards) geometry.offset += (extent - 1) * stride;
    stride = stride * extent + random.pick<Index>({0, 0, 1, 2});
  }
  geometry.span += stride;
  return geometry;
}

/// A view amid guard cells, once on the host for the reference and once on the space under test.
template <class T, int Rank>
class Mirrored {
 public:
  /// Random values, in the guard cells too.
  Mirrored(Random& random, const Geometry<Rank>& geometry)
      : geometry_(geometry), host_(random.reals<T>(geometry.span + 2 * guard)) {}

  /// Changes the values before a run.
  template <class Change>
  void transform(const Change& change) {
    for (T& value : host_) value = change(value);
  }

  View<T, Rank, Layout::strided> on_host() { return place(yoke::view(host_)); }

  View<T, Rank, Layout::strided> sent() {
    there_ = upload(host_);
    return place(there_.view());
  }

  /// The first cell, guards included, in which the two copies differ, or -1.
  Index difference() const { return first_difference(download(there_), host_); }

 private:
  static constexpr Index guard = 16;

  View<T, Rank, Layout::strided> place(View<T> buffer) const {
    return {buffer.data() + guard + geometry_.offset, geometry_.extents, geometry_.strides,
            buffer.memory_space()};
  }

  Geometry<Rank> geometry_;
  std::vector<T> host_;
  Array<T> there_;
};

/// Calls `call(exec, views...)` on the space under test and on the reference, and checks that every
/// buffer ends with the same bits.
template <class Call, class... Operands>
void check_against_reference(const Call& call, Operands&... operands) {
  call(space(), operands.sent()...);
  call(reference(), operands.on_host()...);
  for (const Index first_differing_cell : {operands.difference()...}) {
    REQUIRE(first_differing_cell == -1);
  }
}

}  // namespace test
