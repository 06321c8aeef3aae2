#pragma once

// A solve is a series of cycles. Each starts from the true residual r, scaled by a power of two to
// about 1, and finds a correction d for which A·d is near r.

#include "scalars.hpp"
#include "yoke/solvers.hpp"

namespace yoke::detail {

/// What a method works with.
template <Real T>
class Cycle {
 public:
  using Scalars = SolverScalars<T>;

  /// Takes all the workspace.
  Cycle(const ExecutionSpace& exec, Method method, const LinearSystem<T>& system,
        const solvers::Options& options);

  View<T> residual() { return vector(0); }
  View<T> correction() { return vector(1); }

  /// These two take all ranks in, and wait.
  T dot(View<const T> x, View<const T> y) const;
  T norm_max(View<const T> x) const;

  /// Starts a cycle from a residual with this squared norm. It will stop at `target`.
  void start(T squared, T target);

  /// Queues an iteration. They count from 0 in each cycle.
  void iterate(Index step);

  /// Waits.
  Scalars scalars() const;

  /// Completes the correction.
  void finish(Index steps);

  /// The most iterations in a cycle.
  Index most_steps() const { return method_ == Method::gmres ? restart_ : highest<Index>; }

 private:
  View<T> vector(Index number);
  View<T, 2> basis(Index count);
  template <int Rank>
  View<T, Rank> in_space(T* address, const Extents<Rank>& extents) const;
  View<T, 0> scalar(T Scalars::* member) { return in_space<0>(&(scalars_.data()->*member), {}); }
  LeastSquares<T> problem() { return {least_squares_.data(), restart_ + 1}; }

  void dot_into(View<const T> x, View<const T> y, View<T, 0> result);
  ScalarKernels<T> kernels() { return {exec_, name_of(method_), scalars_.view()}; }
  void apply(GmresRule rule) { kernels().apply(Rule::none, rule, problem()); }

  /// Whether dot products, updates and rules share kernels, which saves launches. The bits are the
  /// same either way.
  bool fuses() const;

  /// Puts x·y in a slot of `dots`, and applies a rule.
  void take_dot(int slot, View<const T> x, View<const T> y, Rule rule = Rule::none);

  /// Moves the correction along p, and the residual back along q, which is A·p.
  void move(T Scalars::* factor, View<const T> p, View<const T> q);

  /// The same, and then `take_dot` of the residual with itself.
  void take_step(T Scalars::* factor, View<const T> p, View<const T> q, Rule rule);

  /// `from` itself if there is no preconditioner, and else its result, in a vector kept for that.
  View<T> preconditioned(View<T> from);

  void iterate_cg();
  void iterate_bicgstab();
  void iterate_gmres(Index step);

  const ExecutionSpace& exec_;
  Method method_;
  const LinearSystem<T>& system_;
  bool exact_dots_;
  Index restart_;
  Index size_;
  Array<T, 2> vectors_;  // The residual, the correction, the method's own, the preconditioner's.
  Array<T> least_squares_;
  Array<Scalars, 0> scalars_;
};

}  // namespace yoke::detail
