#pragma once

// A solver's scalars, which stay in the space's memory. Rules turn dot products into the factors of
// the next vector operations. Once a rule has stopped the cycle, every factor is 0, so iterations
// that are already queued leave the correction alone.

#include <cstdint>

#include "yoke/core/execution_space.hpp"
#include "yoke/core/view.hpp"

namespace yoke::detail {

enum class Stop : std::uint8_t { none, reached, breakdown, not_finite };

template <class T>
struct SolverScalars {
  T dots[2];  ///< What the next rule takes.
  T target;   ///< For `squared`.
  T squared;  ///< The estimate of the residual's squared norm.
  T rho;
  T curvature;  ///< CG's last p·A·p.
  T alpha;
  T minus_alpha;
  T beta;
  T omega;
  T minus_omega;
  Index steps;
  Stop stop;
};

/// GMRES's least-squares problem. Each vector has `restart + 1` elements.
template <class T>
struct LeastSquares {
  static constexpr int vectors = 5;

  T* data;  ///< The vectors, and then the columns of the triangle.
  Index length;

  YOKE_FUNCTION T* projections(int pass) const { return data + pass * length; }
  YOKE_FUNCTION T* cosines() const { return data + 2 * length; }
  YOKE_FUNCTION T* sines() const { return data + 3 * length; }
  YOKE_FUNCTION T* side() const { return data + 4 * length; }
  YOKE_FUNCTION T* column(Index j) const { return data + (vectors + j) * length; }
};

/// Each names the dot products that it takes, and what it sets.
enum class Rule : std::uint8_t {
  none,
  cg_start,        ///< r·z.
  cg_alpha,        ///< p·A·p; alpha.
  cg_beta,         ///< r·r and r·z; beta. It ends a step.
  cg_plain_beta,   ///< The same, where z is r.
  bicgstab_alpha,  ///< shadow·v; alpha.
  bicgstab_omega,  ///< t·s and t·t; omega.
  bicgstab_beta,   ///< r·r and shadow·r; beta. It ends a step.
};

enum class GmresRule : std::uint8_t {
  none,
  start,   ///< Takes nothing; alpha, which normalises r.
  column,  ///< w·w and the projections; alpha, which normalises w. It ends a step.
  solve,   ///< Takes nothing; the basis vectors' weights, in `side`.
};

/// Each member queues one kernel.
template <Real T>
struct ScalarKernels {
  const ExecutionSpace& exec;
  const char* label;
  View<SolverScalars<T>, 0> scalars;

  void apply(Rule rule, GmresRule of_gmres = GmresRule::none, LeastSquares<T> problem = {}) const;

  /// Puts the `dot` of x and y in a slot of `dots`, and applies a rule.
  void dot(int slot, View<const T> x, View<const T> y, Rule rule) const;

  /// d += factor·p and r −= factor·q, as `axpy` does them, and then `dot(0, r, r, rule)`.
  void step(const T* factor, View<const T> p, View<const T> q, View<T> d, View<T> r,
            Rule rule) const;
};

}  // namespace yoke::detail
