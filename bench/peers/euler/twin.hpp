#pragma once

// The Euler solver as it is written without yoke: the same kernels and formulas, on restrict
// pointers with int indices, and with no assertion.

#include "../../../examples/euler/solver.hpp"
#include "../applications/points.hpp"
#include "euler.hpp"

namespace yoke::bench {

#ifdef YOKE_TWIN_FUSED
constexpr bool twin_contracts = true;
#else
constexpr bool twin_contracts = false;
#endif

/// The tag keeps the linker from mixing the two builds.
template <class T, bool Contracted>
struct EulerPoints {
  using In = const T* __restrict;
  using Out = T* __restrict;

  static constexpr int fields = euler::fields, ghosts = euler::ghosts;

  YOKE_POINT euler::Primitive<T> cell(int b, int i, int j, int k, int n, In u) {
    euler::Conserved<T> state;
    for (int f = 0; f < fields; ++f) state.of[f] = u[(((b * fields + f) * n + i) * n + j) * n + k];
    return euler::primitive(state);
  }

  YOKE_POINT T speed(int b, int i, int j, int k, int n, In u) {
    return euler::signal_speed(cell(b, i, j, k, n, u));
  }

  /// Of a cell among its ghosts. `array` counts the fields of all the blocks.
  YOKE_POINT int padded(int array, int i, int j, int k, int n) {
    const int p = n + 2 * ghosts;
    return ((array * p + i + ghosts) * p + j + ghosts) * p + k + ghosts;
  }

  YOKE_POINT void primitives(int b, int i, int j, int k, int n, In u, Out w) {
    const euler::Primitive<T> state = cell(b, i, j, k, n, u);
    for (int f = 0; f < fields; ++f) w[padded(b * fields + f, i, j, k, n)] = state.of[f];
  }

  /// `part` counts the fields at both ends of all the blocks.
  template <int Axis>
  YOKE_POINT void fill(int part, int i, int j, int k, int n, const int* __restrict next, Out w) {
    const int b = part / (2 * fields), end = part / fields % 2, f = part % fields;
    const int to = end * (n + ghosts) - ghosts + (Axis == 0 ? i : (Axis == 1 ? j : k));
    const int neighbour = next[(3 * b + Axis) * 2 + end];
    const int from = neighbour < 0 ? end * (n - 1) : to + (1 - 2 * end) * n;
    w[padded(b * fields + f, Axis == 0 ? to : i, Axis == 1 ? to : j, Axis == 2 ? to : k, n)] =
        w[padded((neighbour < 0 ? b : neighbour) * fields + f, Axis == 0 ? from : i,
                 Axis == 1 ? from : j, Axis == 2 ? from : k, n)];
  }

  template <int Axis>
  YOKE_POINT int face(int array, int i, int j, int k, int n) {
    return ((array * (n + (Axis == 0)) + i) * (n + (Axis == 1)) + j) * (n + (Axis == 2)) + k;
  }

  template <int Axis>
  YOKE_POINT void fluxes(int b, int i, int j, int k, int n, In w, Out flux) {
    const int p = n + 2 * ghosts, step = Axis == 0 ? p * p : (Axis == 1 ? p : 1);
    euler::Primitive<T> left, right;
    YOKE_UNROLL for (int f = 0; f < fields; ++f) {
      const int at = padded(b * fields + f, i, j, k, n);
      left.of[f] = euler::at_face(w[at - 2 * step], w[at - step], w[at]);
      right.of[f] = euler::at_face(w[at + step], w[at], w[at - step]);
    }
    const euler::Conserved<T> through = euler::face_flux<Axis>(left, right);
    for (int f = 0; f < fields; ++f) flux[face<Axis>(b * fields + f, i, j, k, n)] = through.of[f];
  }

  YOKE_POINT void update(int array, int i, int j, int k, int n, T kept, T dt, In start, In u, In x,
                         In y, In z, Out to) {
    const int at = ((array * n + i) * n + j) * n + k;
    const T outflow = (x[face<0>(array, i + 1, j, k, n)] - x[face<0>(array, i, j, k, n)]) +
                      (y[face<1>(array, i, j + 1, k, n)] - y[face<1>(array, i, j, k, n)]) +
                      (z[face<2>(array, i, j, k + 1, n)] - z[face<2>(array, i, j, k, n)]);
    to[at] = kept * start[at] + (1 - kept) * (u[at] - dt * outflow);
  }
};

/// `count` blocks of `l` by `m` by `n` points.
struct Blocks {
  int count, l, m, n;
};

/// `Loops` is made from a space. It has `each<Point>(blocks, arguments...)`, and
/// `greatest<Point, T>(blocks, arguments...)`, which waits.
template <class T, bool Contracted, class Loops>
class EulerTwin {
 public:
  EulerTwin(const ExecutionSpace& exec, const euler::Mesh& mesh)
      : loops_(exec),
        count_(static_cast<int>(mesh.count())),
        n_(static_cast<int>(mesh.side)),
        neighbours_(mesh.neighbours(exec)),
        primitives_(exec, mesh.extents(2 * euler::ghosts)),
        middle_(exec, mesh.extents()) {
    for (Array<T, 5>& flux : fluxes_) {
      flux = Array<T, 5>(exec, {count_, euler::fields, n_ + 1, n_, n_});
    }
  }

  void step(const T* from, T* to) {
    const T dt = T(euler::courant_number) /
                 loops_.template greatest<Points::speed, T>({count_, n_, n_, n_}, n_, from);
    stage(from, 0, from, dt, middle_.data());
    stage(from, T(0.5), middle_.data(), dt, to);
  }

 private:
  using Points = EulerPoints<T, Contracted>;

  template <int Axis>
  const T* sweep() {
    const auto layers = [&](int axis) { return axis == Axis ? Points::ghosts : n_; };
    loops_.template each<Points::template fill<Axis>>(
        {count_ * 2 * euler::fields, layers(0), layers(1), layers(2)}, n_,
        std::as_const(neighbours_).data(), primitives_.data());
    loops_.template each<Points::template fluxes<Axis>>(
        {count_, n_ + (Axis == 0), n_ + (Axis == 1), n_ + (Axis == 2)}, n_,
        std::as_const(primitives_).data(), fluxes_[Axis].data());
    return fluxes_[Axis].data();
  }

  void stage(const T* start, T kept, const T* u, T dt, T* to) {
    loops_.template each<Points::primitives>({count_, n_, n_, n_}, n_, u, primitives_.data());
    const T* const x = sweep<0>();
    const T* const y = sweep<1>();
    const T* const z = sweep<2>();
    loops_.template each<Points::update>({count_ * euler::fields, n_, n_, n_}, n_, kept, dt, start,
                                         u, x, y, z, to);
  }

  Loops loops_;
  int count_;
  int n_;
  Array<int, 3> neighbours_;
  Array<T, 5> primitives_;
  Array<T, 5> middle_;
  Array<T, 5> fluxes_[3];
};

template <class T, bool Contracted, class Loops>
std::function<void()> bind_euler_twin(const Case& what, const Stage& stage) {
  if (what.operation->name != "euler") return {};
  const euler::Mesh mesh{euler_blocks(what.shape), euler_block_side};
  constexpr Index most_blocks = 4096;
  if (mesh.count() > most_blocks) {
    detail::fail("--size: the twins of euler index with int, so the mesh must be smaller");
  }
  const auto twin = std::make_shared<EulerTwin<T, Contracted, Loops>>(stage.exec(), mesh);
  return [twin, from = stage.data<T>(0), to = stage.data<T>(1)] { twin->step(from, to); };
}

template <bool Contracted, class Loops>
Peer euler_peer(const std::string& name) {
  return {Contracted ? name + ", fused" : name,
          either_type(bind_euler_twin<float, Contracted, Loops>,
                      bind_euler_twin<double, Contracted, Loops>)};
}

}  // namespace yoke::bench
