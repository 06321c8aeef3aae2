// The application kernels in yoke. They are written as a user would write them, and are never
// tuned: a gain must come from the launchers, the views or the flags.

#include <deque>

#include "applications.hpp"
#include "formulas.hpp"

namespace yoke::bench {
namespace {

Index points(const Shape& shape) { return shape[0] * shape[1] * shape[2]; }

/// The mesh, with `more` points along each side.
Extents<3> mesh(const Shape& shape, Index more = 0) {
  return {shape[0] + more, shape[1] + more, shape[2] + more};
}

/// The mesh inside ghost cells.
Range<3> inside(const Shape& shape, Index ghosts) {
  return {{ghosts, ghosts, ghosts}, mesh(shape, ghosts)};
}

/// `elements` is what a point moves.
template <class T, class R, class Kernel>
Work launch(const Stage& stage, const R& range, Index count, double elements, Kernel kernel) {
  return work<T>(stage, count, elements, 0, [=](const ExecutionSpace& exec) {
    parallel_for(exec, "application", range, kernel);
  });
}

/// A Lagrangian code's energy update: fourteen views, and branches.
template <class T>
Work energy(Stage& stage, const Shape& shape) {
  const Index n = points(shape);
  const auto positive = [&] { return stage.positive_input<T>({n}); };
  const auto e_old = positive(), p_old = positive(), q_old = positive(), p_half = positive();
  const auto bulk = positive(), slope = positive(), volume = positive(), linear = positive();
  const auto quadratic = positive();
  const auto dv = stage.input<T>({n}), heat = stage.input<T>({n});
  const auto e_new = stage.output<T>({n}), q_new = stage.output<T>({n});
  const auto sound = stage.output<T>({n});
  return launch<T>(stage, n, n, 14, YOKE_KERNEL((Index i) {
                     T e = e_old(i) - T(0.5) * dv(i) * (p_old(i) + q_old(i)) + T(0.5) * heat(i);
                     T c = slope(i) * e + volume(i) * volume(i) * bulk(i) * p_half(i);
                     c = c <= T(0.01) ? T(0.1) : std::sqrt(c);
                     T q = 0;
                     if (dv(i) <= 0) q = c * linear(i) + quadratic(i);
                     e += T(0.5) * dv(i) * (3 * (p_old(i) + q_old(i)) - 4 * (p_half(i) + q));
                     if (e < T(0.1)) e = T(0.1);
                     e_new(i) = e;
                     q_new(i) = q;
                     sound(i) = c;
                   }));
}

/// The volumes of a moving mesh's zones: local arrays of corners.
template <class T>
Work volumes(Stage& stage, const Shape& shape) {
  const auto nodes = [&] { return stage.input<T, 3>(mesh(shape, 1)); };
  const auto x = nodes(), y = nodes(), z = nodes();
  const auto volume = stage.output<T, 3>(mesh(shape));
  return launch<T>(stage, Range(mesh(shape)), points(shape), 4,
                   YOKE_KERNEL((Index i, Index j, Index k) {
                     T xs[8], ys[8], zs[8];
                     for (int c = 0; c < 8; ++c) {
                       xs[c] = x(i + c / 4, j + c / 2 % 2, k + c % 2);
                       ys[c] = y(i + c / 4, j + c / 2 % 2, k + c % 2);
                       zs[c] = z(i + c / 4, j + c / 2 % 2, k + c % 2);
                     }
                     volume(i, j, k) = hexahedron_volume(xs, ys, zs);
                   }));
}

/// A lattice-Boltzmann step: constant loops over nineteen populations.
template <class T>
Work lattice(Stage& stage, const Shape& shape) {
  const Extents<4> extents(lattice_speeds, shape[0] + 2, shape[1] + 2, shape[2] + 2);
  const auto from = stage.positive_input<T, 4>(extents);
  const auto to = stage.updated<T, 4>(extents);
  return launch<T>(stage, inside(shape, 1), points(shape), 2 * lattice_speeds,
                   YOKE_KERNEL((Index i, Index j, Index k) {
                     constexpr Lattice c;
                     T f[lattice_speeds];
                     T density = 0, u = 0, v = 0, w = 0;
                     for (int q = 0; q < lattice_speeds; ++q) {
                       f[q] = from(q, i - c.x[q], j - c.y[q], k - c.z[q]);
                       density += f[q];
                       u += T(c.x[q]) * f[q];
                       v += T(c.y[q]) * f[q];
                       w += T(c.z[q]) * f[q];
                     }
                     u /= density, v /= density, w /= density;
                     for (int q = 0; q < lattice_speeds; ++q) {
                       const T along = T(c.x[q]) * u + T(c.y[q]) * v + T(c.z[q]) * w;
                       to(q, i, j, k) = collide(q, f[q], density, along, u * u + v * v + w * w);
                     }
                   }));
}

/// An upwind reconstruction along the slowest axis.
template <class T>
Work reconstruct(Stage& stage, const Shape& shape) {
  const auto u = stage.input<T, 3>({shape[0] + 5, shape[1], shape[2]});
  const auto wind = stage.input<T, 3>(mesh(shape));
  const auto flux = stage.output<T, 3>(mesh(shape));
  return launch<T>(stage, Range(mesh(shape)), points(shape), 3,
                   YOKE_KERNEL((Index i, Index j, Index k) {
                     T s[6];
                     for (int d = 0; d < 6; ++d) s[d] = u(i + d, j, k);
                     const T left = weno5(s[0], s[1], s[2], s[3], s[4]);
                     const T right = weno5(s[5], s[4], s[3], s[2], s[1]);
                     flux(i, j, k) = wind(i, j, k) * (wind(i, j, k) > 0 ? left : right);
                   }));
}

/// Thomas's algorithm in each column: two sweeps along the slowest axis.
template <class T>
Work columns(Stage& stage, const Shape& shape) {
  const auto coupling = stage.positive_input<T, 3>(mesh(shape));
  const auto source = stage.input<T, 3>(mesh(shape));
  const auto factor = stage.output<T, 3>(mesh(shape)), x = stage.output<T, 3>(mesh(shape));
  const Index levels = shape[0];
  return launch<T>(stage, Range<2>({shape[1], shape[2]}), points(shape), 4,
                   YOKE_KERNEL((Index j, Index k) {
                     T last_factor = 0, last = 0;
                     for (Index i = 0; i < levels; ++i) {
                       const T a = coupling(i, j, k);
                       const T pivot = 1 / (1 + 2 * a - a * last_factor);
                       factor(i, j, k) = last_factor = a * pivot;
                       x(i, j, k) = last = (source(i, j, k) + a * last) * pivot;
                     }
                     for (Index i = levels - 2; i >= 0; --i) {
                       x(i, j, k) = last = x(i, j, k) + factor(i, j, k) * last;
                     }
                   }));
}

/// Hydrostatic pressure: one sweep down each column.
template <class T>
Work hydrostatic(Stage& stage, const Shape& shape) {
  const auto density = stage.positive_input<T, 3>(mesh(shape));
  const auto depth = stage.positive_input<T, 3>(mesh(shape));
  const auto pressure = stage.output<T, 3>(mesh(shape));
  const Index levels = shape[0];
  return launch<T>(stage, Range<2>({shape[1], shape[2]}), points(shape), 3,
                   YOKE_KERNEL((Index j, Index k) {
                     T above = 0;
                     for (Index i = 0; i < levels; ++i) {
                       const T weight = T(9.81) * density(i, j, k) * depth(i, j, k);
                       pressure(i, j, k) = above + T(0.5) * weight;
                       above += weight;
                     }
                   }));
}

/// A filter whose taps the kernel captures.
template <class T>
Work filter(Stage& stage, const Shape& shape) {
  const Index n = points(shape);
  const auto x = stage.input<T>({n + filter_taps});
  const auto y = stage.output<T>({n});
  const auto taps = Weights<T, filter_taps>::falling();
  return launch<T>(stage, n, n, 2, YOKE_KERNEL((Index i) {
                     T sum = 0;
                     for (int t = 0; t < filter_taps; ++t) sum += taps.of[t] * x(i + t);
                     y(i) = sum;
                   }));
}

/// Moments of an angular flux, as in neutron transport: a loop whose count is a variable.
template <class T>
Work moments(Stage& stage, const Shape& shape) {
  const Index zones = detail::ceil_div(shape[0] * shape[1], transport_groups);
  const Index directions = shape[2];
  const auto weight = stage.input<T, 2>({transport_moments, directions});
  const auto angular = stage.input<T, 3>({zones, directions, transport_groups});
  const auto moment = stage.output<T, 3>({zones, transport_moments, transport_groups});
  return launch<T>(stage, Range(moment.extents()), angular.size(), 1,
                   YOKE_KERNEL((Index z, Index m, Index g) {
                     T sum = 0;
                     for (Index d = 0; d < directions; ++d) sum += weight(m, d) * angular(z, d, g);
                     moment(z, m, g) = sum;
                   }));
}

/// Indices that lie within `reach` of their row's number, as after sorting by place.
View<const int, 2> nearby(Stage& stage, Index rows, Index each, Index reach) {
  return stage.input<int, 2>({each, rows}, [&](View<int> to) {
    Random random(fill_seed, 0);
    for (Index i = 0; i < to.size(); ++i) {
      to(i) = static_cast<int>((i % rows + random.below(reach)) % rows);
    }
  });
}

/// Forces from neighbour lists: a gather in a loop of varying length, with a cutoff.
template <class T>
Work forces(Stage& stage, const Shape& shape) {
  const Index atoms = detail::ceil_div(points(shape), 16);
  const auto position = stage.input<T, 2>({atoms, 3});
  const auto neighbour = nearby(stage, atoms, most_neighbours, 512);
  const auto count = stage.input<int>({atoms}, [&](View<int> to) {
    Random random(fill_seed, 1);
    for (Index i = 0; i < atoms; ++i) to(i) = most_neighbours - random.below(16);
  });
  const auto force = stage.output<T, 2>({atoms, 3});
  return launch<T>(stage, atoms, atoms, 6 + 4.0 * most_neighbours / sizeof(T),
                   YOKE_KERNEL((Index i) {
                     T f[3] = {};
                     for (int n = 0; n < count(i); ++n) {
                       const int j = neighbour(n, i);
                       T gap[3], squared = 0;
                       for (int d = 0; d < 3; ++d) {
                         gap[d] = position(i, d) - position(j, d);
                         squared += gap[d] * gap[d];
                       }
                       if (squared < 4) {
                         const T pull = lennard_jones(squared) * (4 - squared);
                         for (int d = 0; d < 3; ++d) f[d] += pull * gap[d];
                       }
                     }
                     for (int d = 0; d < 3; ++d) force(i, d) = f[d];
                   }));
}

/// Averages an unstructured mesh's nodes onto its zones: gathers through an index.
template <class T>
Work zones(Stage& stage, const Shape& shape) {
  const Index n = detail::ceil_div(points(shape), 2);
  const auto mass = stage.positive_input<T>({n}), speed = stage.positive_input<T>({n});
  const auto node = nearby(stage, n, 8, 64);
  const auto mean = stage.output<T>({n});
  return launch<T>(stage, n, n, 3 + 32.0 / sizeof(T), YOKE_KERNEL((Index i) {
                     T total = 0, momentum = 0;
                     for (int c = 0; c < 8; ++c) {
                       total += mass(node(c, i));
                       momentum += mass(node(c, i)) * speed(node(c, i));
                     }
                     mean(i) = momentum / total;
                   }));
}

/// A neo-Hookean stress: nested constant loops over 3 × 3 tensors.
template <class T>
Work stress(Stage& stage, const Shape& shape) {
  const Index n = detail::ceil_div(points(shape), 2);
  const auto gradient = stage.input<T, 3>({3, 3, n});
  const auto sigma = stage.output<T, 3>({3, 3, n});
  return launch<T>(stage, n, n, 18, YOKE_KERNEL((Index p) {
                     T f[3][3];
                     for (int a = 0; a < 3; ++a) {
                       for (int b = 0; b < 3; ++b) f[a][b] = T(a == b) + gradient(a, b, p) / 8;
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
                         sigma(a, b, p) = shear * stretch + (a == b ? 2 * volume - 2 - shear : 0);
                       }
                     }
                   }));
}

/// Arrhenius rates with a fall-off: exp, log and pow.
template <class T>
Work chemistry(Stage& stage, const Shape& shape) {
  const Index n = points(shape);
  const auto positive = [&] { return stage.positive_input<T>({n}); };
  const auto temperature = positive(), pressure = positive(), fuel = positive();
  const auto rate = stage.output<T>({n});
  return launch<T>(stage, n, n, 4, YOKE_KERNEL((Index i) {
                     const T t = temperature(i);
                     const T high = math::exp(T(0.7) * math::log(t) - 3 / t);
                     const T reduced = pressure(i) * math::exp(-1 / t) / high;
                     rate(i) = high * reduced / (1 + reduced) * math::pow(fuel(i), T(1.3));
                   }));
}

/// Condensation: a function in each arm of a branch.
template <class T>
Work condense(Stage& stage, const Shape& shape) {
  const auto warmth = stage.input<T, 3>(mesh(shape));
  const auto vapour = stage.positive_input<T, 3>(mesh(shape));
  const auto cloud = stage.output<T, 3>(mesh(shape));
  return launch<T>(
      stage, Range(mesh(shape)), points(shape), 3, YOKE_KERNEL((Index i, Index j, Index k) {
        const T t = warmth(i, j, k);
        const T saturated =
            t > 0 ? math::exp(T(1.7) * t / (t + T(2.4))) : math::exp(T(2.2) * t / (t + T(2.7)));
        cloud(i, j, k) = yoke::clamp(vapour(i, j, k) - saturated, T(0), T(0.5));
      }));
}

/// Yee's update of the electric field, in place.
template <class T>
Work maxwell(Stage& stage, const Shape& shape) {
  const auto field = [&] { return stage.input<T, 3>(mesh(shape, 1)); };
  const auto updated = [&] { return stage.updated<T, 3>(mesh(shape, 1)); };
  const auto hx = field(), hy = field(), hz = field(), step = field();
  const auto ex = updated(), ey = updated(), ez = updated();
  return launch<T>(
      stage, inside(shape, 1), points(shape), 10, YOKE_KERNEL((Index i, Index j, Index k) {
        const T c = step(i, j, k);
        ex(i, j, k) += c * (hz(i, j, k) - hz(i, j - 1, k) - hy(i, j, k) + hy(i, j, k - 1));
        ey(i, j, k) += c * (hx(i, j, k) - hx(i, j, k - 1) - hz(i, j, k) + hz(i - 1, j, k));
        ez(i, j, k) += c * (hy(i, j, k) - hy(i - 1, j, k) - hx(i, j, k) + hx(i, j - 1, k));
      }));
}

/// An acoustic wave, on a star of 25 points.
template <class T>
Work wave(Stage& stage, const Shape& shape) {
  const Extents<3> extents = mesh(shape, Index{2} * star_radius);
  const auto u = stage.input<T, 3>(extents), speed = stage.input<T, 3>(extents);
  const auto other = stage.updated<T, 3>(extents);
  const auto weights = Weights<T, star_radius + 1>::falling();
  return launch<T>(stage, inside(shape, star_radius), points(shape), 4,
                   YOKE_KERNEL((Index i, Index j, Index k) {
                     T sum = weights.of[0] * u(i, j, k);
                     for (int r = 1; r <= star_radius; ++r) {
                       sum += weights.of[r] * (u(i - r, j, k) + u(i + r, j, k) + u(i, j - r, k) +
                                               u(i, j + r, k) + u(i, j, k - r) + u(i, j, k + r));
                     }
                     other(i, j, k) = 2 * u(i, j, k) - other(i, j, k) + speed(i, j, k) * sum;
                   }));
}

/// HLL fluxes on patches of 16³: slices of rank-5 views, short rows, and an assertion.
template <class T>
Work riemann(Stage& stage, const Shape& shape) {
  constexpr Index side = patch_side;
  const Index patches = detail::ceil_div(points(shape), 2 * side * side * side);
  const auto state = stage.positive_input<T, 5>({patches, euler_fields, side + 1, side, side});
  const auto fluxes = stage.output<T, 5>({patches, euler_fields, side, side, side});
  return launch<T>(stage, Range<4>({patches, side, side, side}), fluxes.size(), 2,
                   YOKE_KERNEL((Index b, Index i, Index j, Index k) {
                     const auto w = slice(state, b, all, all, all, all);
                     T u[2][euler_fields], f[2][euler_fields], slowest = 0, fastest = 0;
                     for (int s = 0; s < 2; ++s) {
                       const T density = w(0, i + s, j, k), speed = w(1, i + s, j, k) - 1;
                       const T pressure = w(4, i + s, j, k);
                       YOKE_ASSERT(density > 0 && pressure > 0, "the gas has no sound speed");
                       u[s][0] = density;
                       u[s][1] = density * speed;
                       u[s][2] = density * w(2, i + s, j, k);
                       u[s][3] = density * w(3, i + s, j, k);
                       u[s][4] = T(2.5) * pressure + T(0.5) * density * speed * speed;
                       for (int q = 0; q < euler_fields; ++q) f[s][q] = u[s][q] * speed;
                       f[s][1] += pressure;
                       f[s][4] += pressure * speed;
                       const T sound = std::sqrt(T(1.4) * pressure / density);
                       slowest = yoke::min(slowest, speed - sound);
                       fastest = yoke::max(fastest, speed + sound);
                     }
                     const T scale = 1 / (fastest - slowest);
                     for (int q = 0; q < euler_fields; ++q) {
                       fluxes(b, q, i, j, k) = scale * (fastest * f[0][q] - slowest * f[1][q] +
                                                        slowest * fastest * (u[1][q] - u[0][q]));
                     }
                   }));
}

/// Boris's push of particles whose components lie side by side.
template <class T>
Work push(Stage& stage, const Shape& shape) {
  const Index n = detail::ceil_div(points(shape), 2);
  const auto electric = stage.input<T, 2>({n, 3}), magnetic = stage.input<T, 2>({n, 3});
  const auto velocity = stage.updated<T, 2>({n, 3}), position = stage.updated<T, 2>({n, 3});
  return launch<T>(stage, n, n, 18, YOKE_KERNEL((Index p) {
                     T v[3], t[3], turned[3], norm = 1;
                     for (int d = 0; d < 3; ++d) {
                       v[d] = velocity(p, d) + T(0.01) * electric(p, d);
                       t[d] = T(0.01) * magnetic(p, d);
                       norm += t[d] * t[d];
                     }
                     for (int d = 0; d < 3; ++d) {
                       const int a = (d + 1) % 3, b = (d + 2) % 3;
                       turned[d] = v[d] + v[a] * t[b] - v[b] * t[a];
                     }
                     for (int d = 0; d < 3; ++d) {
                       const int a = (d + 1) % 3, b = (d + 2) % 3;
                       velocity(p, d) = v[d] + 2 / norm * (turned[a] * t[b] - turned[b] * t[a]) +
                                        T(0.01) * electric(p, d);
                       position(p, d) += T(0.02) * velocity(p, d);
                     }
                   }));
}

/// A leapfrog's kick: a thin range.
template <class T>
Work kick(Stage& stage, const Shape& shape) {
  const Index n = points(shape);
  const auto force = stage.input<T, 2>({n, 3});
  const auto step = stage.input<T>({n});
  const auto velocity = stage.updated<T, 2>({n, 3});
  return launch<T>(stage, Range<2>({n, 3}), n, 10,
                   YOKE_KERNEL((Index p, Index d) { velocity(p, d) += step(p) * force(p, d); }));
}

/// Periodic ghost cells, two deep, across the fastest axis: a thin and small range.
template <class T>
Work ghosts(Stage& stage, const Shape& shape) {
  const Index n = shape[2] + 2;
  const auto u = stage.updated<T, 3>({shape[0], shape[1], n + 4});
  return launch<T>(stage, Range<3>({shape[0], shape[1], 2}), shape[0] * shape[1], 8,
                   YOKE_KERNEL((Index i, Index j, Index g) {
                     u(i, j, g) = u(i, j, n + g);
                     u(i, j, n + 2 + g) = u(i, j, 2 + g);
                   }));
}

/// Relaxes one edge of a mesh towards its inflow: a tiny range.
template <class T>
Work inflow(Stage& stage, const Shape& shape) {
  const Index n = shape[2];
  const auto wanted = stage.input<T>({n});
  const auto u = stage.updated<T>({n});
  return launch<T>(stage, n, n, 3, YOKE_KERNEL((Index i) { u(i) += T(0.1) * (wanted(i) - u(i)); }));
}

/// The greatest signal speed, for the time step: a reduction over the inside of a mesh.
template <class T>
Work courant(Stage& stage, const Shape& shape) {
  const auto field = [&] { return stage.positive_input<T, 3>(mesh(shape, 2)); };
  const auto density = field(), momentum = field(), pressure = field();
  const auto fastest = stage.output<T, 0>({});
  const auto kernel = YOKE_KERNEL((Index i, Index j, Index k) {
    const T inverse = 1 / density(i, j, k);
    return std::abs(momentum(i, j, k)) * inverse + std::sqrt(T(1.4) * pressure(i, j, k) * inverse);
  });
  return work<T>(stage, points(shape), 3, 0, [=](const ExecutionSpace& exec) {
    parallel_reduce(exec, "courant", inside(shape, 1), Max<T>{}, kernel, fastest);
  });
}

std::vector<Operation> operations_ending(std::string_view suffix) {
  static std::deque<std::string> names;
  const auto named = [&](const char* name, Bind f32, Bind f64) {
    return Operation{names.emplace_back(name).append(suffix), &application_family, false, f32, f64};
  };
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a template.
#define YOKE_BOTH(name) named(#name, name<float>, name<double>)
  return {YOKE_BOTH(energy),   YOKE_BOTH(volumes),     YOKE_BOTH(lattice), YOKE_BOTH(reconstruct),
          YOKE_BOTH(columns),  YOKE_BOTH(hydrostatic), YOKE_BOTH(filter),  YOKE_BOTH(moments),
          YOKE_BOTH(forces),   YOKE_BOTH(zones),       YOKE_BOTH(stress),  YOKE_BOTH(chemistry),
          YOKE_BOTH(condense), YOKE_BOTH(maxwell),     YOKE_BOTH(wave),    YOKE_BOTH(riemann),
          YOKE_BOTH(push),     YOKE_BOTH(kick),        YOKE_BOTH(ghosts),  YOKE_BOTH(inflow),
          YOKE_BOTH(courant)};
#undef YOKE_BOTH
}

}  // namespace

#ifdef YOKE_HOST_APPLICATIONS
std::vector<Operation> host_application_operations() { return operations_ending(host_suffix); }
#else
std::vector<Operation> application_operations() { return operations_ending(""); }
#endif

}  // namespace yoke::bench
