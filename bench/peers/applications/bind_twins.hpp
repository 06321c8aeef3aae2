#pragma once

// Gives each twin its range and its arrays.

#include <utility>

#include "applications.hpp"
#include "twins.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {

/// The points from `first` along each axis, `l` by `m` by `n` of them.
struct Block3 {
  int first, l, m, n;
};

/// `Loops` has `line<Point>(count, arguments...)`, `block<Point>(block, arguments...)` and
/// `greatest<Point>(block, result, arguments...)`, which each return a function that runs the loop.
template <class T, class Loops>
std::function<void()> bind_twin(const Loops& loops, const Case& what, const Stage& stage) {
  using Of = Twins<T>;
  std::string_view name = what.operation->name;
  if (what.operation->family != &application_family) return {};
  if (name.ends_with(host_suffix)) name.remove_suffix(host_suffix.size());
  const Shape& shape = what.shape;
  constexpr Index ghosts = Index{2} * star_radius;
  if ((shape[0] + ghosts) * (shape[1] + ghosts) * (shape[2] + ghosts) * most_neighbours >
      2 * Index{detail::highest<int>}) {
    detail::fail("--size: the twins of ", name, " index with int, so the mesh must be smaller");
  }
  const std::vector<int> sides = blas_sides(shape);
  const int l = sides[0], m = sides[1], n = sides[2], count = l * m * n;
  const auto part = [](int whole, int parts) { return (whole + parts - 1) / parts; };
  const auto in = [&](std::size_t array) -> const T* { return stage.data<T>(array); };
  const auto out = [&](std::size_t array) { return stage.data<T>(array); };
  const auto ints = [&](std::size_t array) -> const int* { return stage.data<int>(array); };
  const Block3 whole{0, l, m, n}, inside{1, l, m, n};

  if (name == "energy") {
    return loops.template line<Of::energy>(count, in(0), in(1), in(2), in(3), in(4), in(5), in(6),
                                           in(7), in(8), in(9), in(10), out(11), out(12), out(13));
  }
  if (name == "volumes") {
    return loops.template block<Of::volumes>(whole, m, n, in(0), in(1), in(2), out(3));
  }
  if (name == "lattice") {
    return loops.template block<Of::lattice>(inside, (l + 2) * (m + 2) * (n + 2), m + 2, n + 2,
                                             in(0), out(1));
  }
  if (name == "reconstruct") {
    return loops.template block<Of::reconstruct>(whole, m, n, in(0), in(1), out(2));
  }
  if (name == "columns") {
    return loops.template line<Of::columns>(m * n, l, m * n, in(0), in(1), out(2), out(3));
  }
  if (name == "hydrostatic") {
    return loops.template line<Of::hydrostatic>(m * n, l, m * n, in(0), in(1), out(2));
  }
  if (name == "filter") {
    return loops.template line<Of::filter>(count, Weights<T, filter_taps>::falling(), in(0),
                                           out(1));
  }
  if (name == "moments") {
    const Block3 outputs{0, part(l * m, transport_groups), transport_moments, transport_groups};
    return loops.template block<Of::moments>(outputs, n, transport_groups, in(0), in(1), out(2));
  }
  if (name == "forces") {
    const int atoms = part(count, 16);
    return loops.template line<Of::forces>(atoms, atoms, in(0), ints(1), ints(2), out(3));
  }
  const int half = part(count, 2);
  if (name == "zones") {
    return loops.template line<Of::zones>(half, half, in(0), in(1), ints(2), out(3));
  }
  if (name == "stress") return loops.template line<Of::stress>(half, half, in(0), out(1));
  if (name == "chemistry") {
    return loops.template line<Of::chemistry>(count, in(0), in(1), in(2), out(3));
  }
  if (name == "condense") {
    return loops.template block<Of::condense>(whole, m, n, in(0), in(1), out(2));
  }
  if (name == "maxwell") {
    return loops.template block<Of::maxwell>(inside, m + 1, n + 1, in(0), in(1), in(2), in(3),
                                             out(4), out(5), out(6));
  }
  if (name == "wave") {
    return loops.template block<Of::wave>(
        {star_radius, l, m, n}, m + 2 * star_radius, n + 2 * star_radius,
        Weights<T, star_radius + 1>::falling(), in(0), in(1), out(2));
  }
  if (name == "riemann") {
    constexpr int side = patch_side;
    const Block3 layers{0, part(count, 2 * side * side * side) * side, side, side};
    return loops.template block<Of::riemann>(layers, side, in(0), out(1));
  }
  if (name == "push") return loops.template line<Of::push>(half, in(0), in(1), out(2), out(3));
  if (name == "kick") return loops.template line<Of::kick>(count, in(0), in(1), out(2));
  if (name == "ghosts") return loops.template line<Of::ghosts>(l * m, n + 2, out(0));
  if (name == "inflow") return loops.template line<Of::inflow>(n, in(0), out(1));
  if (name == "courant") {
    return loops.template greatest<Of::courant>(inside, out(3), m + 2, n + 2, in(0), in(1), in(2));
  }
  if (name.starts_with("polynomial")) {
    return loops.template line<Of::polynomial>(count, Weights<T, polynomial_degree>::falling(),
                                               in(0), out(1));
  }
  return {};
}

}  // namespace yoke::bench
