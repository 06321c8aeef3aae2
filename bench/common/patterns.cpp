// The operations that are kernels on the patterns, written as a user would write them.

#include <cmath>
#include <numeric>
#include <random>

#include "operations.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

template <class T>
void step_stencil(Exec exec, View<const T, 3> u, View<T, 3> w) {
  const Range<3> interior({1, 1, 1}, {u.extent(0) - 1, u.extent(1) - 1, u.extent(2) - 1});
  parallel_for(exec, "stencil", interior, YOKE_KERNEL((Index i, Index j, Index k) {
                 w(i, j, k) =
                     seven_points(u(i, j, k), u(i - 1, j, k), u(i + 1, j, k), u(i, j - 1, k),
                                  u(i, j + 1, k), u(i, j, k - 1), u(i, j, k + 1));
               }));
}

template <class T>
Work bind_stencil(Stage& stage, const Shape& shape) {
  const auto u = stage.input<T, 3>({shape[0], shape[1], shape[2]});
  const auto w = stage.updated<T, 3>(u.extents());  // Its faces keep their values.
  const auto inner = [&](int d) { return detail::larger(shape[d] - 2, Index{0}); };
  return work<T>(stage, inner(0) * inner(1) * inner(2), 2, 8,
                 [=](Exec exec) { step_stencil(exec, u, w); });
}

template <class T>
Work bind_scan(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.output<T>({shape[0]});
  return work<T>(stage, x.size(), 2, 1, [=](Exec exec) {
    parallel_scan(exec, "scan", Scan::inclusive, Sum<T>{}, x, y, no_total);
  });
}

/// How the terms are shared among the segments.
enum class Lengths { even, skewed, lopsided };

/// Each segment's share of the terms, up to a common factor.
std::vector<double> segment_weights(Lengths lengths, Index segments) {
  std::vector<double> weights(segments, 1);
  if (lengths == Lengths::lopsided) weights[segments / 3] = static_cast<double>(segments);
  if (lengths == Lengths::skewed) {
    constexpr double tail = 1.1;  // Pareto's exponent: the mean is barely finite.
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every backend must get the same lengths.
    std::mt19937 random(2026);
    for (double& weight : weights) {
      weight = std::pow(std::ldexp(static_cast<double>(random()) + 1, -32), -1 / tail);
    }
  }
  return weights;
}

/// The shape is the count of segments, and their mean length.
template <class T, Lengths Kind>
Work bind_segmented(Stage& stage, const Shape& shape) {
  using Offset = std::int32_t;
  const Index segments = shape[0];
  if (segments > detail::highest<Offset> / shape[1]) {
    detail::fail("--size: a segmented sum takes at most ", detail::highest<Offset>, " terms");
  }
  const Index terms = segments * shape[1];
  const auto offsets = stage.input<Offset>({segments + 1}, [&](View<Offset> to) {
    std::vector<double> ends = segment_weights(Kind, segments);
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const double scale = static_cast<double>(terms) / ends.back();
    to(0) = 0;
    for (Index s = 0; s < segments; ++s)
      to(s + 1) = static_cast<Offset>(std::llround(ends[s] * scale));
  });
  const auto x = stage.input<T>({terms});
  const auto sums = stage.output<T>({segments});
  const auto length = static_cast<double>(shape[1]);
  return work<T>(
      stage, segments, length + 1 + double{sizeof(Offset)} / sizeof(T), length,
      [=](Exec exec) { yoke::segmented_reduce(exec, "segmented", offsets, Sum<T>{}, x, sums); });
}

template <Lengths Kind>
Operation segmented(std::string_view name) {
  return {name, &segment_family, false, bind_segmented<float, Kind>, bind_segmented<double, Kind>};
}

/// Random values in the pattern of a periodic 7-point stencil.
template <class T>
Work bind_spmv(Stage& stage, const Shape& shape) {
  using Position = std::int32_t;
  constexpr Index per_row = 7;
  const Index rows = shape[0];
  if (rows > detail::highest<Position> / per_row) {
    detail::fail("--size: spmv takes at most ", detail::highest<Position> / per_row, " rows");
  }
  const auto starts = stage.input<Position>({rows + 1}, [](View<Position> to) {
    for (Index row = 0; row < to.size(); ++row) to(row) = static_cast<Position>(row * per_row);
  });
  const auto columns = stage.input<Position>({rows * per_row}, [&](View<Position> to) {
    const auto side = static_cast<Index>(std::cbrt(rows));
    const Index steps[per_row] = {-side * side, -side, -1, 0, 1, side, side * side};
    for (Index i = 0; i < to.size(); ++i) {
      to(i) = static_cast<Position>((rows + i / per_row + steps[i % per_row]) % rows);
    }
  });
  const auto values = stage.input<T>({rows * per_row});
  const auto x = stage.input<T>({rows});
  const auto y = stage.output<T>({rows});
  const CsrMatrix a(stage.exec(), {rows, rows}, starts, columns, values);
  constexpr double positions = (per_row + 1.0) * sizeof(Position) / sizeof(T);
  return work<T>(stage, rows, per_row + 2 + positions, 2 * per_row,
                 [=](Exec exec) { spmv(exec, a, x, y); });
}

template <class T, int Rank, int Taps>
Work bind_convolve(Stage& stage, const Shape& shape) {
  auto extents = Extents<Rank>::all(0);
  for (int d = 0; d < Rank; ++d) extents[d] = shape[d];
  const auto filter = stage.input<T, Rank>(Extents<Rank>::all(Taps));
  const auto x = stage.input<T, Rank>(extents);
  const auto y = stage.output<T, Rank>(extents);
  return work<T>(stage, x.size(), 2, 2 * static_cast<double>(filter.size()),
                 [=](Exec exec) { convolve(exec, filter, x, y); });
}

template <int Rank, int Taps>
Operation convolution(std::string_view name, bool by_default = false) {
  return {name, Rank == 1 ? &vector_family : &image_family, by_default,
          bind_convolve<float, Rank, Taps>, bind_convolve<double, Rank, Taps>};
}

}  // namespace

std::vector<Operation> pattern_operations() {
  return {{"stencil", &cube_family, true, bind_stencil<float>, bind_stencil<double>},
          {"scan", &vector_family, true, bind_scan<float>, bind_scan<double>},
          segmented<Lengths::even>("segmented"),
          segmented<Lengths::skewed>("segmented_skewed"),
          segmented<Lengths::lopsided>("segmented_lopsided"),
          {"spmv", &sparse_family, true, bind_spmv<float>, bind_spmv<double>},
          convolution<2, 5>("convolve", true),
          convolution<2, 3>("convolve_3x3"),
          convolution<2, 9>("convolve_9x9"),
          convolution<1, 9>("convolve_1d")};
}

}  // namespace yoke::bench
