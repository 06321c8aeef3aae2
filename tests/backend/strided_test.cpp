// Operands whose layouts differ, and fields with ghost cells, at sizes that cross the edges of
// tiles, bands and leaves.

#include "support/mirrored.hpp"

namespace test {
namespace {

/// Thin and square shapes, with rows that are shorter than a leaf, as long, and longer.
const yoke::Extents<2> crossed_shapes[] = {
    {3001, 3},  {3, 5003},  {2, 4096},  {700, 16},  {401, 33},   {130, 100}, {67, 257}, {300, 300},
    {33, 1000}, {70, 1024}, {65, 1025}, {17, 2500}, {150, 2051}, {40, 9300}, {35, 2600}};
const yoke::Extents<3> crossed_boxes[] = {{66, 35, 37}, {3, 70, 1030}, {2, 40, 130}, {20, 21, 22}};

/// The dimensions from the fastest to the slowest are `first`, `first + 1` and so on, in a circle.
template <int Rank>
Geometry<Rank> rotated(Random& random, const yoke::Extents<Rank>& extents, int first) {
  Geometry<Rank> geometry{extents, extents, random.pick<Index>({0, 0, 1, 3}), 1};
  for (int step = 0; step < Rank; ++step) {
    const int d = (first + step) % Rank;
    geometry.strides[d] = geometry.span;
    geometry.span *= extents[d] + random.pick<Index>({0, 0, 0, 2});
  }
  geometry.span += geometry.offset;
  return geometry;
}

/// Calls `check(crossing, other)` with geometries of each shape. The second is of any kind.
template <class Check>
void for_crossed_shapes(Random& random, const Check& check) {
  const auto with = [&]<int Rank>(const yoke::Extents<Rank>& extents, int fastest) {
    INFO("extents ", extents[0], "x", extents[1], " of rank ", Rank, ", dimension ", fastest,
         " fastest");
    check(rotated(random, extents, fastest),
          random.coin() ? dense(extents) : scattered(random, extents));
  };
  for (const auto& extents : crossed_shapes) with(extents, 0);
  for (const auto& extents : crossed_boxes) {
    with(extents, 0);
    with(extents, 1);
  }
}

template <class X, class Y>
std::vector<double> ordered_reductions(const ExecutionSpace& exec, X x, Y y) {
  return {yoke::sum(exec, x),    yoke::dot(exec, x, x),
          yoke::dot(exec, y, x), yoke::norm1(exec, x),
          yoke::norm2(exec, x),  static_cast<double>(yoke::argmax_abs(exec, x))};
}

template <class T, int Rank>
void check_ordered_reductions(Mirrored<T, Rank>& x, Mirrored<T, Rank>& y) {
  const Index differing_reduction =
      first_difference(ordered_reductions(space(), x.sent(), y.sent()),
                       ordered_reductions(reference(), x.on_host(), y.on_host()));
  CHECK(differing_reduction == -1);
}

TEST_CASE_TEMPLATE("reductions keep the order of the subscripts across any layout", T, float,
                   double) {
  Random random(sizeof(T));
  for_crossed_shapes(random,
                     [&]<int Rank>(const Geometry<Rank>& crossing, const Geometry<Rank>& other) {
                       Mirrored<T, Rank> x(random, crossing);
                       Mirrored<T, Rank> y(random, other);
                       check_ordered_reductions(x, y);
                     });
}

TEST_CASE_TEMPLATE("a column-major matrix's odd values reach its reductions", T, float, double) {
  using Limits = yoke::detail::Norm2Of<T>;
  Random random(5);
  const auto geometry = dense<2>({70, 1500}, Layout::column_major);
  for (const T odd : {Limits::tiny * T{0.984375}, Limits::huge * 2, T{0}, nan<T>, -inf<T>}) {
    Mirrored<T, 2> x(random, geometry);
    Mirrored<T, 2> y(random, geometry);
    x.transform([](T value) { return Limits::tiny * (1 + std::abs(value) / 64); });
    for (int tie = 0; tie < 9; ++tie)
      x.on_host()(random.integer(0, 69), random.integer(0, 1499)) = odd;
    check_ordered_reductions(x, y);
  }
}

TEST_CASE_TEMPLATE("vector operations join operands of different layouts", T, float, double) {
  Random random(sizeof(T) + 1);
  for_crossed_shapes(
      random, [&]<int Rank>(const Geometry<Rank>& crossing, const Geometry<Rank>& other) {
        Mirrored<T, Rank> x(random, crossing);
        Mirrored<T, Rank> y(random, other);
        Mirrored<T, Rank> z(random, dense(other.extents, Layout::row_major, random.integer(0, 1)));
        check_against_reference(
            [](const ExecutionSpace& exec, auto u, auto v, auto w) {
              yoke::multiply(exec, u, v, w);
              yoke::axpby(exec, T{0.3F}, w, T{0.7F}, u);
              yoke::add(exec, w, u, v);
              yoke::axpy(exec, T{-1.5}, u, w);
            },
            x, y, z);
      });
}

struct alignas(16) Wide {
  std::uint64_t low;
  std::uint64_t high;

  explicit Wide(std::size_t number = 0) : low(number), high(~number) {}
  bool operator==(const Wide&) const = default;
};

TEST_CASE_TEMPLATE("a copy transposes elements of any size", T, std::uint8_t, std::uint16_t, float,
                   double, Wide) {
  Random random(sizeof(T) + 2);
  for_crossed_shapes(
      random, [&]<int Rank>(const Geometry<Rank>& crossing, const Geometry<Rank>& other) {
        std::vector<T> source(crossing.span);
        for (std::size_t i = 0; i < source.size(); ++i) source[i] = static_cast<T>(i % 65521 + 1);
        std::vector<T> expected(other.span);
        const Array<T> from = upload(source);
        Array<T> to = upload(expected);
        const auto place = [](auto* data, const Geometry<Rank>& geometry, MemorySpace memory) {
          return View<std::remove_pointer_t<decltype(data)>, Rank, Layout::strided>(
              data + geometry.offset, geometry.extents, geometry.strides, memory);
        };
        yoke::copy(space(), place(from.data(), crossing, from.memory_space()),
                   place(to.data(), other, to.memory_space()));
        yoke::copy(reference(), place(source.data(), crossing, MemorySpace::host),
                   place(expected.data(), other, MemorySpace::host));
        CHECK(holds(to, expected));
      });
}

TEST_CASE_TEMPLATE("a copy transposes into rows that are padded to cache lines", T, float, double) {
  Random random(sizeof(T));
  for (const Index columns : {21, 1001}) {
    Mirrored<T, 2> x(random, dense<2>({530, columns}, Layout::column_major));
    Mirrored<T, 2> y(random, Geometry<2>{{530, columns}, {1008, 1}, 0, Index{530} * 1008});
    check_against_reference(
        [](const ExecutionSpace& exec, auto from, auto to) { yoke::copy(exec, from, to); }, x, y);
  }
}

TEST_CASE_TEMPLATE(
    "the interior of a field gives what its dense copy does, and its ghost cells stay", T, float,
    double) {
  Random random(sizeof(T) + 3);
  for (const yoke::Extents<3> inner :
       {yoke::Extents<3>{1, 30, 2046}, {5, 20, 254}, {30, 14, 14}, {9, 300, 3}}) {
    const Index pitch = inner[2] + 2;
    const Index plane = (inner[1] + 2) * pitch;
    const Geometry<3> geometry{inner, {plane, pitch, 1}, plane + pitch + 1, (inner[0] + 2) * plane};
    Mirrored<T, 3> x(random, geometry);
    Mirrored<T, 3> y(random, geometry);
    const std::vector<T> xs = download(x.on_host(), serial());
    const std::vector<T> ys = download(y.on_host(), serial());
    const auto reductions = [](const ExecutionSpace& exec, auto u, auto v) {
      std::vector<double> results = ordered_reductions(exec, u, v);
      results.insert(results.end(),
                     {yoke::minimum(exec, u), yoke::maximum(exec, u), yoke::norm_max(exec, u),
                      yoke::exact_sum(exec, u), yoke::exact_dot(exec, u, v)});
      return results;
    };
    CHECK(first_difference(reductions(space(), x.sent(), y.sent()),
                           reductions(reference(), yoke::view(xs), yoke::view(ys))) == -1);
    check_against_reference(
        [](const ExecutionSpace& exec, auto u, auto v) {
          yoke::axpy(exec, T{0.3F}, u, v);
          yoke::copy(exec, v, u);
          yoke::fill(exec, T{2}, v);
        },
        x, y);
  }
}

}  // namespace
}  // namespace test
