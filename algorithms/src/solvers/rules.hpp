#pragma once

// The arithmetic on a solver's scalars. One thread does it, on any backend.

#include <limits>

#include "scalars.hpp"
#include "yoke/core/reducers.hpp"

namespace yoke::detail {

template <class T>
struct Rules {
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();

  YOKE_FUNCTION static bool is_finite(T value) { return magnitude(value) < highest<T>; }
  YOKE_FUNCTION static float root(float value) { return __builtin_sqrtf(value); }
  YOKE_FUNCTION static double root(double value) { return __builtin_sqrt(value); }

  /// Keeps the first reason.
  YOKE_FUNCTION static void stop_if(SolverScalars<T>& s, bool condition, Stop reason) {
    if (condition && s.stop == Stop::none) s.stop = reason;
  }

  YOKE_FUNCTION static T quotient(SolverScalars<T>& s, T above, T below) {
    stop_if(s, !is_finite(above) || !is_finite(below), Stop::not_finite);
    const T result = above / below;
    stop_if(s, result == 0 || !is_finite(result), Stop::breakdown);
    return result;
  }

  YOKE_FUNCTION static void end_step(SolverScalars<T>& s, T squared) {
    ++s.steps;
    s.squared = squared;
    stop_if(s, !is_finite(squared), Stop::not_finite);
    stop_if(s, squared <= s.target, Stop::reached);
  }

  /// Adds a column to the Hessenberg matrix, and rotates it into the triangle.
  YOKE_FUNCTION static void add_column(SolverScalars<T>& s, LeastSquares<T> problem) {
    const Index j = s.steps;
    T* const column = problem.column(j);
    const auto projection = [&](Index i) {
      return problem.projections(0)[i] + problem.projections(1)[i];
    };
    T last = projection(0);
    T size = s.dots[0];  // The column's squared norm.
    for (Index i = 0; i < j; ++i) {
      const T next = projection(i + 1);
      const T done = yoke::fma(problem.cosines()[i], last, problem.sines()[i] * next);
      last = yoke::fma(problem.cosines()[i], next, -(problem.sines()[i] * last));
      column[i] = done;
      size = yoke::fma(done, done, size);
    }
    const T below = root(s.dots[0]);
    const T diagonal = root(yoke::fma(last, last, s.dots[0]));
    size = yoke::fma(last, last, size);
    stop_if(s, !is_finite(size), Stop::not_finite);
    stop_if(s, diagonal <= epsilon * root(size), Stop::breakdown);
    if (s.stop != Stop::none) return;

    T* const side = problem.side();
    column[j] = diagonal;
    problem.cosines()[j] = last / diagonal;
    problem.sines()[j] = below / diagonal;
    side[j + 1] = -(problem.sines()[j] * side[j]);
    side[j] *= problem.cosines()[j];
    end_step(s, side[j + 1] * side[j + 1]);
    s.alpha = 1 / below;
  }

  YOKE_FUNCTION static void substitute_back(Index steps, LeastSquares<T> problem) {
    T* const side = problem.side();
    for (Index j = steps - 1; j >= 0; --j) {
      const T weight = side[j] /= problem.column(j)[j];
      for (Index i = 0; i < j; ++i) side[i] = yoke::fma(-problem.column(j)[i], weight, side[i]);
    }
  }

  YOKE_FUNCTION static void apply(Rule rule, SolverScalars<T>& s) {
    switch (s.stop == Stop::none ? rule : Rule::none) {
      case Rule::none: break;
      case Rule::cg_start: s.rho = s.dots[0]; break;
      case Rule::cg_alpha:
        s.alpha = quotient(s, s.rho, s.dots[0]);
        stop_if(s, s.steps > 0 && (s.dots[0] < 0) != (s.curvature < 0), Stop::breakdown);
        s.curvature = s.dots[0];
        break;
      case Rule::cg_plain_beta: s.dots[1] = s.dots[0]; [[fallthrough]];
      case Rule::cg_beta:
        end_step(s, s.dots[0]);
        s.beta = quotient(s, s.dots[1], s.rho);
        stop_if(s, s.beta < 0, Stop::breakdown);
        s.rho = s.dots[1];
        break;
      case Rule::bicgstab_alpha: s.alpha = quotient(s, s.rho, s.dots[0]); break;
      case Rule::bicgstab_omega:
        stop_if(s, !is_finite(s.dots[1]), Stop::not_finite);
        // The half step may have solved it, which the next rule sees.
        s.omega = is_finite(s.dots[0] / s.dots[1]) ? s.dots[0] / s.dots[1] : 0;
        break;
      case Rule::bicgstab_beta:
        end_step(s, s.dots[0]);
        s.beta = quotient(s, s.dots[1], s.rho) * quotient(s, s.alpha, s.omega);
        s.rho = s.dots[1];
        break;
    }
    if (s.stop != Stop::none) s.alpha = s.beta = s.omega = 0;
    s.minus_alpha = -s.alpha;
    s.minus_omega = -s.omega;
  }

  YOKE_FUNCTION static void apply(GmresRule rule, SolverScalars<T>& s, LeastSquares<T> problem) {
    if (rule == GmresRule::start) {
      problem.side()[0] = root(s.squared);
      s.alpha = 1 / problem.side()[0];
    }
    if (rule == GmresRule::column && s.stop == Stop::none) add_column(s, problem);
    if (rule == GmresRule::solve) substitute_back(s.steps, problem);
  }
};

}  // namespace yoke::detail
