#pragma once

// An ideal gas, one cell or one face at a time.

#include <cmath>
#include <yoke/yoke.hpp>

namespace euler {

inline constexpr double heat_ratio = 1.4;

/// Density, three components, and energy or pressure.
inline constexpr int fields = 5;

/// Density, momentum and total energy, or the fluxes of those.
template <class T>
struct Conserved {
  T of[fields];
};

/// Density, velocity and pressure.
template <class T>
struct Primitive {
  T of[fields];

  YOKE_FUNCTION T density() const { return of[0]; }
  YOKE_FUNCTION T pressure() const { return of[4]; }
  YOKE_FUNCTION T sound() const { return std::sqrt(T(heat_ratio) * pressure() / density()); }
};

template <class T>
YOKE_FUNCTION Conserved<T> conserved(Primitive<T> w) {
  const auto [density, u, v, z, pressure] = w.of;
  return {density, density * u, density * v, density * z,
          pressure * T(1 / (heat_ratio - 1)) + T(0.5) * density * (u * u + v * v + z * z)};
}

template <class T>
YOKE_FUNCTION Primitive<T> primitive(Conserved<T> c) {
  const auto [density, x, y, z, energy] = c.of;
  const T volume = 1 / density;
  return {density, x * volume, y * volume, z * volume,
          T(heat_ratio - 1) * (energy - T(0.5) * volume * (x * x + y * y + z * z))};
}

/// The sum of the fastest signals along the three axes, which limits the time step.
template <class T>
YOKE_FUNCTION T signal_speed(Primitive<T> w) {
  return std::abs(w.of[1]) + std::abs(w.of[2]) + std::abs(w.of[3]) + 3 * w.sound();
}

/// The value at the face between `here` and `ahead`, with van Leer's limited slope.
template <class T>
YOKE_FUNCTION T at_face(T behind, T here, T ahead) {
  const T before = here - behind, after = ahead - here;
  const T product = before * after;
  return here + (product > 0 ? product / (before + after) : 0);
}

/// The HLLC flux through a face across `Axis` (Toro, Riemann Solvers, section 10.4).
template <int Axis, class T>
YOKE_FUNCTION Conserved<T> face_flux(Primitive<T> left, Primitive<T> right) {
  constexpr int normal = 1 + Axis;
  const auto lesser = [](T a, T b) { return a < b ? a : b; };
  const T left_speed = left.of[normal], right_speed = right.of[normal];
  const T slowest = lesser(left_speed - left.sound(), right_speed - right.sound());
  const T fastest = -lesser(-left_speed - left.sound(), -right_speed - right.sound());
  const T left_mass = left.density() * (slowest - left_speed);
  const T right_mass = right.density() * (fastest - right_speed);
  const T contact =
      (right.pressure() - left.pressure() + left_mass * left_speed - right_mass * right_speed) /
      (left_mass - right_mass);

  // The face lies on one side of the contact. In a supersonic flow no wave passes it.
  Primitive<T> w;
  for (int f = 0; f < fields; ++f) w.of[f] = contact >= 0 ? left.of[f] : right.of[f];
  const T wave = contact >= 0 ? slowest : fastest;
  const T passing = contact >= 0 ? lesser(slowest, 0) : -lesser(-fastest, 0);
  const T speed = w.of[normal];
  const T squeeze = (wave - speed) / (wave - contact);

  const Conserved<T> outer = conserved(w);
  Conserved<T> inner = outer;
  inner.of[normal] = w.density() * contact;
  inner.of[4] += (contact - speed) * (w.density() * contact + w.pressure() / (wave - speed));
  Conserved<T> flux;
  for (int f = 0; f < fields; ++f) {
    flux.of[f] = speed * outer.of[f] + passing * (squeeze * inner.of[f] - outer.of[f]);
  }
  flux.of[normal] += w.pressure();
  flux.of[4] += w.pressure() * speed;
  return flux;
}

}  // namespace euler
