#pragma once

// The points of the application kernels, as they are written without yoke: on restrict pointers,
// with int indices, and with the standard library's functions. openmp_twins.cpp puts them in SIMD
// loops, and cuda_twins.cu in kernels.

#include <algorithm>
#include <cmath>

#include "formulas.hpp"
#include "points.hpp"

namespace yoke::bench {

template <class T>
struct Twins {
  using In = const T* __restrict;
  using Out = T* __restrict;
  using Indices = const int* __restrict;

  YOKE_POINT void energy(int i, In e_old, In p_old, In q_old, In p_half, In bulk, In slope,
                         In volume, In linear, In quadratic, In dv, In heat, Out e_new, Out q_new,
                         Out sound) {
    T e = e_old[i] - T(0.5) * dv[i] * (p_old[i] + q_old[i]) + T(0.5) * heat[i];
    T c = slope[i] * e + volume[i] * volume[i] * bulk[i] * p_half[i];
    c = c <= T(0.01) ? T(0.1) : std::sqrt(c);
    T q = 0;
    if (dv[i] <= 0) q = c * linear[i] + quadratic[i];
    e += T(0.5) * dv[i] * (3 * (p_old[i] + q_old[i]) - 4 * (p_half[i] + q));
    if (e < T(0.1)) e = T(0.1);
    e_new[i] = e;
    q_new[i] = q;
    sound[i] = c;
  }

  YOKE_POINT void volumes(int i, int j, int k, int m, int n, In x, In y, In z, Out volume) {
    T xs[8], ys[8], zs[8];
    for (int c = 0; c < 8; ++c) {
      const int at = ((i + c / 4) * (m + 1) + j + c / 2 % 2) * (n + 1) + k + c % 2;
      xs[c] = x[at];
      ys[c] = y[at];
      zs[c] = z[at];
    }
    volume[(i * m + j) * n + k] = hexahedron_volume(xs, ys, zs);
  }

  YOKE_POINT void lattice(int i, int j, int k, int size, int m, int n, In from, Out to) {
    constexpr Lattice c;
    const int at = (i * m + j) * n + k;
    T f[lattice_speeds];
    T density = 0, u = 0, v = 0, w = 0;
    YOKE_UNROLL for (int q = 0; q < lattice_speeds; ++q) {
      f[q] = from[q * size + at - (c.x[q] * m + c.y[q]) * n - c.z[q]];
      density += f[q];
      u += T(c.x[q]) * f[q];
      v += T(c.y[q]) * f[q];
      w += T(c.z[q]) * f[q];
    }
    u /= density, v /= density, w /= density;
    YOKE_UNROLL for (int q = 0; q < lattice_speeds; ++q) {
      const T along = T(c.x[q]) * u + T(c.y[q]) * v + T(c.z[q]) * w;
      to[q * size + at] = collide(q, f[q], density, along, u * u + v * v + w * w);
    }
  }

  YOKE_POINT void reconstruct(int i, int j, int k, int m, int n, In u, In wind, Out flux) {
    const int at = (i * m + j) * n + k;
    T s[6];
    for (int d = 0; d < 6; ++d) s[d] = u[at + d * m * n];
    const T left = weno5(s[0], s[1], s[2], s[3], s[4]);
    const T right = weno5(s[5], s[4], s[3], s[2], s[1]);
    flux[at] = wind[at] * (wind[at] > 0 ? left : right);
  }

  YOKE_POINT void columns(int column, int levels, int plane, In coupling, In source, Out factor,
                          Out x) {
    T last_factor = 0, last = 0;
    for (int i = 0; i < levels; ++i) {
      const int at = i * plane + column;
      const T a = coupling[at];
      const T pivot = 1 / (1 + 2 * a - a * last_factor);
      factor[at] = last_factor = a * pivot;
      x[at] = last = (source[at] + a * last) * pivot;
    }
    for (int i = levels - 2; i >= 0; --i) {
      const int at = i * plane + column;
      x[at] = last = x[at] + factor[at] * last;
    }
  }

  YOKE_POINT void hydrostatic(int column, int levels, int plane, In density, In depth,
                              Out pressure) {
    T above = 0;
    for (int i = 0; i < levels; ++i) {
      const int at = i * plane + column;
      const T weight = T(9.81) * density[at] * depth[at];
      pressure[at] = above + T(0.5) * weight;
      above += weight;
    }
  }

  YOKE_POINT void filter(int i, const Weights<T, filter_taps>& taps, In x, Out y) {
    T sum = 0;
    for (int t = 0; t < filter_taps; ++t) sum += taps.of[t] * x[i + t];
    y[i] = sum;
  }

  YOKE_POINT void moments(int z, int m, int g, int directions, int groups, In weight, In angular,
                          Out moment) {
    T sum = 0;
    for (int d = 0; d < directions; ++d) {
      sum += weight[m * directions + d] * angular[(z * directions + d) * groups + g];
    }
    moment[(z * transport_moments + m) * groups + g] = sum;
  }

  YOKE_POINT void forces(int i, int atoms, In position, Indices neighbour, Indices count,
                         Out force) {
    T f[3] = {};
    for (int n = 0; n < count[i]; ++n) {
      const int j = neighbour[n * atoms + i];
      T gap[3], squared = 0;
      for (int d = 0; d < 3; ++d) {
        gap[d] = position[3 * i + d] - position[3 * j + d];
        squared += gap[d] * gap[d];
      }
      if (squared < 4) {
        const T pull = lennard_jones(squared) * (4 - squared);
        for (int d = 0; d < 3; ++d) f[d] += pull * gap[d];
      }
    }
    for (int d = 0; d < 3; ++d) force[3 * i + d] = f[d];
  }

  YOKE_POINT void zones(int i, int n, In mass, In speed, Indices node, Out mean) {
    T total = 0, momentum = 0;
    for (int c = 0; c < 8; ++c) {
      total += mass[node[c * n + i]];
      momentum += mass[node[c * n + i]] * speed[node[c * n + i]];
    }
    mean[i] = momentum / total;
  }

  YOKE_POINT void stress(int p, int n, In gradient, Out sigma) {
    T f[3][3];
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) f[a][b] = T(a == b) + gradient[(3 * a + b) * n + p] / 8;
    }
    T volume = 0;
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3, c = (a + 2) % 3;
      volume += f[0][a] * (f[1][b] * f[2][c] - f[1][c] * f[2][b]);
    }
    const T shear = 1 / volume;
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) {
        T stretch = 0;
        for (int c = 0; c < 3; ++c) stretch += f[a][c] * f[b][c];
        sigma[(3 * a + b) * n + p] = shear * stretch + (a == b ? 2 * volume - 2 - shear : 0);
      }
    }
  }

  YOKE_POINT void chemistry(int i, In temperature, In pressure, In fuel, Out rate) {
    const T t = temperature[i];
    const T high = std::exp(T(0.7) * std::log(t) - 3 / t);
    const T reduced = pressure[i] * std::exp(-1 / t) / high;
    rate[i] = high * reduced / (1 + reduced) * std::pow(fuel[i], T(1.3));
  }

  YOKE_POINT void condense(int i, int j, int k, int m, int n, In warmth, In vapour, Out cloud) {
    const int at = (i * m + j) * n + k;
    const T t = warmth[at];
    const T saturated =
        t > 0 ? std::exp(T(1.7) * t / (t + T(2.4))) : std::exp(T(2.2) * t / (t + T(2.7)));
    cloud[at] = std::min(std::max(vapour[at] - saturated, T(0)), T(0.5));
  }

  YOKE_POINT void maxwell(int i, int j, int k, int m, int n, In hx, In hy, In hz, In step, Out ex,
                          Out ey, Out ez) {
    const int at = (i * m + j) * n + k;
    const T c = step[at];
    ex[at] += c * (hz[at] - hz[at - n] - hy[at] + hy[at - 1]);
    ey[at] += c * (hx[at] - hx[at - 1] - hz[at] + hz[at - m * n]);
    ez[at] += c * (hy[at] - hy[at - m * n] - hx[at] + hx[at - n]);
  }

  YOKE_POINT void wave(int i, int j, int k, int m, int n,
                       const Weights<T, star_radius + 1>& weights, In u, In speed, Out other) {
    const int at = (i * m + j) * n + k;
    T sum = weights.of[0] * u[at];
    for (int r = 1; r <= star_radius; ++r) {
      sum += weights.of[r] * (u[at - r * m * n] + u[at + r * m * n] + u[at - r * n] +
                              u[at + r * n] + u[at - r] + u[at + r]);
    }
    other[at] = 2 * u[at] - other[at] + speed[at] * sum;
  }

  /// `layer` counts the planes of all the patches.
  YOKE_POINT void riemann(int layer, int j, int k, int side, In state, Out fluxes) {
    const int b = layer / side, plane = side * side, field = (side + 1) * plane;
    const int at = (layer % side * side + j) * side + k;
    T u[2][euler_fields], f[2][euler_fields], slowest = 0, fastest = 0;
    YOKE_UNROLL for (int s = 0; s < 2; ++s) {
      const int cell = b * euler_fields * field + at + s * plane;
      const T density = state[cell], speed = state[cell + field] - 1;
      const T pressure = state[cell + 4 * field];
      u[s][0] = density;
      u[s][1] = density * speed;
      u[s][2] = density * state[cell + 2 * field];
      u[s][3] = density * state[cell + 3 * field];
      u[s][4] = T(2.5) * pressure + T(0.5) * density * speed * speed;
      for (int q = 0; q < euler_fields; ++q) f[s][q] = u[s][q] * speed;
      f[s][1] += pressure;
      f[s][4] += pressure * speed;
      const T sound = std::sqrt(T(1.4) * pressure / density);
      slowest = std::min(slowest, speed - sound);
      fastest = std::max(fastest, speed + sound);
    }
    const T scale = 1 / (fastest - slowest);
    for (int q = 0; q < euler_fields; ++q) {
      fluxes[(b * euler_fields + q) * side * plane + at] =
          scale * (fastest * f[0][q] - slowest * f[1][q] + slowest * fastest * (u[1][q] - u[0][q]));
    }
  }

  YOKE_POINT void push(int p, In electric, In magnetic, Out velocity, Out position) {
    T v[3], t[3], turned[3], norm = 1;
    for (int d = 0; d < 3; ++d) {
      v[d] = velocity[3 * p + d] + T(0.01) * electric[3 * p + d];
      t[d] = T(0.01) * magnetic[3 * p + d];
      norm += t[d] * t[d];
    }
    for (int d = 0; d < 3; ++d) {
      const int a = (d + 1) % 3, b = (d + 2) % 3;
      turned[d] = v[d] + v[a] * t[b] - v[b] * t[a];
    }
    for (int d = 0; d < 3; ++d) {
      const int a = (d + 1) % 3, b = (d + 2) % 3;
      velocity[3 * p + d] =
          v[d] + 2 / norm * (turned[a] * t[b] - turned[b] * t[a]) + T(0.01) * electric[3 * p + d];
      position[3 * p + d] += T(0.02) * velocity[3 * p + d];
    }
  }

  YOKE_POINT void kick(int p, In force, In step, Out velocity) {
    for (int d = 0; d < 3; ++d) velocity[3 * p + d] += step[p] * force[3 * p + d];
  }

  YOKE_POINT void ghosts(int row, int n, Out u) {
    for (int g = 0; g < 2; ++g) {
      u[row * (n + 4) + g] = u[row * (n + 4) + n + g];
      u[row * (n + 4) + n + 2 + g] = u[row * (n + 4) + 2 + g];
    }
  }

  YOKE_POINT void inflow(int i, In wanted, Out u) { u[i] += T(0.1) * (wanted[i] - u[i]); }

  YOKE_POINT T courant(int i, int j, int k, int m, int n, In density, In momentum, In pressure) {
    const int at = (i * m + j) * n + k;
    const T inverse = 1 / density[at];
    return std::abs(momentum[at]) * inverse + std::sqrt(T(1.4) * pressure[at] * inverse);
  }

  YOKE_POINT void polynomial(int i, const Weights<T, polynomial_degree>& weights, In x, Out y) {
    T sum = 0;
    for (int round = 0; round < polynomial_rounds; ++round) {
      YOKE_UNROLL for (int d = 0; d < polynomial_degree; ++d) sum = sum * x[i] + weights.of[d];
    }
    y[i] = sum;
  }
};

}  // namespace yoke::bench
