// Operations on operands that are not dense, or not in one layout, and sums along an axis.

#include "operations.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

template <int Rank>
Extents<Rank> extents_of(const Shape& shape, Index ghosts = 0) {
  auto extents = Extents<Rank>::all(0);
  for (int d = 0; d < Rank; ++d) extents[d] = shape[d] + 2 * ghosts;
  return extents;
}

template <class T, int Rank, int Axis>
Work bind_sum_along(Stage& stage, const Shape& shape) {
  Shape others = shape;
  others.erase(others.begin() + Axis);
  const auto x = stage.input<T, Rank>(extents_of<Rank>(shape));
  const auto sums = stage.output<T, Rank - 1>(extents_of<Rank - 1>(others));
  return work<T>(stage, x.size(), 1 + 1 / static_cast<double>(shape[Axis]), 1,
                 [=](Exec exec) { yoke::sum_along(exec, Axis, x, sums); });
}

template <class T>
Work bind_transpose(Stage& stage, const Shape& shape) {
  const auto x = transposed(stage.input<T, 2>({shape[1], shape[0]}));
  const auto y = stage.output<T, 2>(x.extents());
  return work<T>(stage, x.size(), 2, 0, [=](Exec exec) { copy(exec, x, y); });
}

template <class T>
Work bind_column_major_sum(Stage& stage, const Shape& shape) {
  const auto x = transposed(stage.input<T, 2>({shape[1], shape[0]}));
  const auto total = stage.output<T, 0>({});
  return work<T>(stage, x.size(), 1, 1, [=](Exec exec) { sum(exec, x, total); });
}

/// All but one ghost cell on each side.
template <class T, int Rank>
auto interior(View<T, Rank> field) {
  return [&]<int... D>(std::integer_sequence<int, D...>) {
    return slice(field, between(1, field.extent(D) - 1)...);
  }(std::make_integer_sequence<int, Rank>{});
}

template <class T, int Rank>
Work bind_interior_sum(Stage& stage, const Shape& shape) {
  const auto x = interior(stage.input<T, Rank>(extents_of<Rank>(shape, 1)));
  const auto total = stage.output<T, 0>({});
  return work<T>(stage, x.size(), 1, 1, [=](Exec exec) { sum(exec, x, total); });
}

template <class T, int Rank>
Work bind_interior_axpy(Stage& stage, const Shape& shape) {
  const auto x = interior(stage.input<T, Rank>(extents_of<Rank>(shape, 1)));
  const auto y = interior(stage.updated<T, Rank>(extents_of<Rank>(shape, 1)));
  return work<T>(stage, x.size(), 3, 2, [=](Exec exec) { axpy(exec, alpha, x, y); });
}

template <int Rank, int Axis>
Operation along(std::string_view name) {
  return {name, Rank == 2 ? &gemv_family : &cube_family, false, bind_sum_along<float, Rank, Axis>,
          bind_sum_along<double, Rank, Axis>};
}

}  // namespace

std::vector<Operation> strided_operations() {
  return {along<2, 0>("sum_along_0"),
          along<2, 1>("sum_along_1"),
          along<3, 1>("sum_along_3d"),
          {"transpose", &gemv_family, false, bind_transpose<float>, bind_transpose<double>},
          {"sum_column_major", &gemv_family, false, bind_column_major_sum<float>,
           bind_column_major_sum<double>},
          {"sum_interior", &gemv_family, false, bind_interior_sum<float, 2>,
           bind_interior_sum<double, 2>},
          {"sum_interior_3d", &cube_family, false, bind_interior_sum<float, 3>,
           bind_interior_sum<double, 3>},
          {"axpy_interior", &gemv_family, false, bind_interior_axpy<float, 2>,
           bind_interior_axpy<double, 2>},
          {"axpy_interior_3d", &cube_family, false, bind_interior_axpy<float, 3>,
           bind_interior_axpy<double, 3>}};
}

}  // namespace yoke::bench
