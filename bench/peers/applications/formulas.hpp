#pragma once

// Constants and arithmetic on plain numbers, which yoke's application kernels and their twins
// share.

#include <cmath>

#include "yoke/core/config.hpp"

namespace yoke::bench {

inline constexpr int lattice_speeds = 19;
inline constexpr int filter_taps = 16;
inline constexpr int star_radius = 4;
inline constexpr int euler_fields = 5;
inline constexpr int patch_side = 16;
inline constexpr int transport_moments = 4;
inline constexpr int transport_groups = 32;
inline constexpr int most_neighbours = 48;
inline constexpr int polynomial_degree = 64;
inline constexpr int polynomial_rounds = 4;

/// D3Q19's velocities.
struct Lattice {
  int x[lattice_speeds] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
  int y[lattice_speeds] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
  int z[lattice_speeds] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
};

/// Relaxes population `q` towards its equilibrium. `along` is the flow's speed in its direction.
template <class T>
YOKE_FUNCTION inline T collide(int q, T f, T density, T along, T speed_squared) {
  const T weight = q == 0 ? T(1.0 / 3) : (q < 7 ? T(1.0 / 18) : T(1.0 / 36));
  const T equilibrium =
      weight * density * (1 + 3 * along + T(4.5) * along * along - T(1.5) * speed_squared);
  return f + T(1.25) * (equilibrium - f);
}

template <class T, int Count>
struct Weights {
  T of[Count];

  static Weights falling() {
    Weights weights{};
    for (int i = 0; i < Count; ++i) weights.of[i] = (i % 2 == 0 ? 1 : -1) / static_cast<T>(i + 2);
    return weights;
  }
};

/// Jiang and Shu's fifth-order value at the face after `c`.
template <class T>
YOKE_FUNCTION inline T weno5(T a, T b, T c, T d, T e) {
  const auto square = [](T x) { return x * x; };
  const auto weight = [&](T ideal, T curvature, T slope) {
    return ideal / square(T(1e-6) + T(13.0 / 12) * square(curvature) + T(0.25) * square(slope));
  };
  const T w0 = weight(T(0.1), a - 2 * b + c, a - 4 * b + 3 * c);
  const T w1 = weight(T(0.6), b - 2 * c + d, b - d);
  const T w2 = weight(T(0.3), c - 2 * d + e, 3 * c - 4 * d + e);
  return (w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c - b + 2 * d) + w2 * (2 * c + 5 * d - e)) /
         (6 * (w0 + w1 + w2));
}

/// Of a hexahedron whose corner c lies at (c / 4, c / 2 mod 2, c mod 2), by its long diagonal.
template <class T>
YOKE_FUNCTION inline T hexahedron_volume(const T (&x)[8], const T (&y)[8], const T (&z)[8]) {
  const auto triple = [&](int a, int b, int c) {
    const T ax = x[a] - x[0], ay = y[a] - y[0], az = z[a] - z[0];
    const T bx = x[b] - x[c], by = y[b] - y[c], bz = z[b] - z[c];
    return (x[7] - x[0]) * (ay * bz - az * by) + (y[7] - y[0]) * (az * bx - ax * bz) +
           (z[7] - z[0]) * (ax * by - ay * bx);
  };
  return (triple(1, 3, 5) + triple(4, 5, 6) + triple(2, 6, 3)) / 6;
}

/// The force between two atoms, over their distance.
template <class T>
YOKE_FUNCTION inline T lennard_jones(T distance_squared) {
  const T inverse = 1 / (distance_squared + T(0.5));
  const T sixth = inverse * inverse * inverse;
  return 48 * sixth * (sixth - T(0.5)) * inverse;
}

}  // namespace yoke::bench
