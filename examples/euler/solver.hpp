#pragma once

// The Euler equations on a mesh of cubic blocks, by finite volumes of second order: MUSCL, HLLC
// fluxes, and Heun's two stages. An array's subscripts are (block, field, i, j, k). Lengths are in
// cells.

#include <vector>

#include "gas.hpp"

namespace euler {

using yoke::all;
using yoke::Index;

/// The layers of its neighbours' cells that a block keeps.
inline constexpr Index ghosts = 2;

inline constexpr double courant_number = 0.8;

struct Mesh {
  yoke::Extents<3> blocks;
  Index side;  ///< A block's cells along each axis.

  YOKE_FUNCTION Index count() const { return blocks[0] * blocks[1] * blocks[2]; }

  /// Where a block lies among the others.
  YOKE_FUNCTION yoke::Indices<3> place(Index block) const {
    return {block / blocks[2] / blocks[1], block / blocks[2] % blocks[1], block % blocks[2]};
  }

  /// The extents of an array with `more` cells along each axis.
  yoke::Extents<5> extents(Index more = 0) const {
    return {count(), fields, side + more, side + more, side + more};
  }

  yoke::Range<4> cells() const { return yoke::Range<4>({count(), side, side, side}); }

  /// At (block, axis, end), the next block, or −1 at the mesh's edge.
  yoke::Array<int, 3> neighbours(const yoke::ExecutionSpace& exec) const {
    const Index steps[] = {blocks[1] * blocks[2], blocks[2], 1};
    std::vector<int> next;
    for (Index block = 0; block < count(); ++block) {
      for (int axis = 0; axis < 3; ++axis) {
        const Index at = place(block)[axis];
        next.push_back(static_cast<int>(at > 0 ? block - steps[axis] : -1));
        next.push_back(static_cast<int>(at + 1 < blocks[axis] ? block + steps[axis] : -1));
      }
    }
    return yoke::to_space(exec, yoke::view<3>(next, {count(), 3, 2}));
  }
};

/// The fields of one cell, as a `Conserved` or a `Primitive`.
template <template <class> class State, class T>
YOKE_FUNCTION State<T> load(yoke::View<const T, 5> from, Index b, Index i, Index j, Index k) {
  State<T> state;
  for (int f = 0; f < fields; ++f) state.of[f] = from(b, f, i, j, k);
  return state;
}

template <class T>
class Solver {
 public:
  using Input = yoke::View<const T, 5>;
  using Output = yoke::View<T, 5>;

  Solver(const yoke::ExecutionSpace& exec, const Mesh& mesh) : exec_(exec), mesh_(mesh) {}

  /// The longest stable step. Waits.
  T longest_step(Input u) const {
    return T(courant_number) /
           yoke::parallel_reduce(exec_, "signal speed", mesh_.cells(), yoke::Max<T>{},
                                 YOKE_KERNEL((Index b, Index i, Index j, Index k) {
                                   return signal_speed(primitive(load<Conserved>(u, b, i, j, k)));
                                 }));
  }

  /// `to` must not be `from`.
  void advance(Input from, T dt, Output to) {
    const yoke::Region region("hydro");
    find_fluxes(from);
    update(from, 0, from, dt, middle_.view());
    find_fluxes(middle_.view());
    update(from, T(0.5), middle_.view(), dt, to);
  }

  // nvcc allows no kernel in a private function.

  void find_fluxes(Input u) {
    const auto w = primitives_.view();
    yoke::parallel_for(
        exec_, "primitives", mesh_.cells(), YOKE_KERNEL((Index b, Index i, Index j, Index k) {
          const Primitive<T> cell = primitive(load<Conserved>(u, b, i, j, k));
          YOKE_ASSERT(cell.density() > 0 && cell.pressure() > 0, "the gas has no sound speed");
          for (int f = 0; f < fields; ++f) w(b, f, i + ghosts, j + ghosts, k + ghosts) = cell.of[f];
        }));
    sweep<0>();
    sweep<1>();
    sweep<2>();
  }

  /// Fills the ghost cells across an axis, and finds the flux through each cell's lower face.
  template <int Axis>
  void sweep() {
    constexpr Index x = Axis == 0, y = Axis == 1, z = Axis == 2;
    const Index side = mesh_.side;
    const auto w = primitives_.view();
    const auto next = neighbours_.view();
    yoke::Extents<6> layers(mesh_.count(), 2, fields, side, side, side);
    layers[3 + Axis] = ghosts;
    yoke::parallel_for(exec_, "ghosts", yoke::Range(layers),
                       YOKE_KERNEL((Index b, Index end, Index f, Index i, Index j, Index k) {
                         const Index layer = x * i + y * j + z * k;
                         const Index to = end * (side + ghosts) + layer;
                         const Index neighbour = next(b, Axis, end);
                         // The gas flows freely out of the mesh, so there the last cell is
                         // repeated.
                         const Index from =
                             neighbour < 0 ? ghosts + end * (side - 1) : to + (1 - 2 * end) * side;
                         w(b, f, x ? to : i + ghosts, y ? to : j + ghosts, z ? to : k + ghosts) =
                             w(neighbour < 0 ? b : neighbour, f, x ? from : i + ghosts,
                               y ? from : j + ghosts, z ? from : k + ghosts);
                       }));

    const auto flux = fluxes_[Axis].view();
    yoke::parallel_for(
        exec_, "fluxes", yoke::Range<4>({mesh_.count(), side + x, side + y, side + z}),
        YOKE_KERNEL((Index b, Index i, Index j, Index k) {
          Primitive<T> left, right;
          YOKE_UNROLL for (int f = 0; f < fields; ++f) {
            const auto field = yoke::slice(w, b, f, all, all, all);
            const auto at = [&](Index d) {
              return field(i + ghosts + d * x, j + ghosts + d * y, k + ghosts + d * z);
            };
            left.of[f] = at_face(at(-2), at(-1), at(0));
            right.of[f] = at_face(at(1), at(0), at(-1));
          }
          const Conserved<T> through = face_flux<Axis>(left, right);
          for (int f = 0; f < fields; ++f) flux(b, f, i, j, k) = through.of[f];
        }));
  }

  /// Steps `u` by the fluxes, and mixes the result with `start`, whose share is `kept`.
  void update(Input start, T kept, Input u, T dt, Output to) const {
    const auto x = fluxes_[0].view(), y = fluxes_[1].view(), z = fluxes_[2].view();
    yoke::parallel_for(exec_, "update", yoke::Range(mesh_.extents()),
                       YOKE_KERNEL((Index b, Index f, Index i, Index j, Index k) {
                         const T outflow = (x(b, f, i + 1, j, k) - x(b, f, i, j, k)) +
                                           (y(b, f, i, j + 1, k) - y(b, f, i, j, k)) +
                                           (z(b, f, i, j, k + 1) - z(b, f, i, j, k));
                         to(b, f, i, j, k) = kept * start(b, f, i, j, k) +
                                             (1 - kept) * (u(b, f, i, j, k) - dt * outflow);
                       }));
  }

 private:
  yoke::Array<T, 5> faces(int axis) const {
    yoke::Extents<5> extents = mesh_.extents();
    ++extents[2 + axis];
    return {exec_, extents, "fluxes"};
  }

  yoke::ExecutionSpace exec_;
  Mesh mesh_;
  yoke::Array<int, 3> neighbours_ = mesh_.neighbours(exec_);
  yoke::Array<T, 5> primitives_{exec_, mesh_.extents(2 * ghosts), "primitives"};
  yoke::Array<T, 5> middle_{exec_, mesh_.extents(), "first stage"};
  yoke::Array<T, 5> fluxes_[3] = {faces(0), faces(1), faces(2)};
};

}  // namespace euler
