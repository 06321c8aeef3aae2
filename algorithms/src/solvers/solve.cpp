// What the methods share: the true residual, the choice of another cycle or an outcome, and when
// the host looks at a running cycle.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "cycle.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/message.hpp"
#include "yoke/vector.hpp"

namespace yoke::solvers {

const char* to_string(Outcome outcome) {
  switch (outcome) {
    case Outcome::converged: return "converged";
    case Outcome::iteration_limit: return "iteration limit";
    case Outcome::breakdown: return "breakdown";
    case Outcome::stagnation: return "stagnation";
    case Outcome::not_finite: return "NaN or infinity";
    case Outcome::cancelled: return "cancelled";
  }
  return "unknown";
}

}  // namespace yoke::solvers

namespace yoke::detail {
namespace {

using solvers::Outcome;

void check_options(const char* method, const solvers::Options& options) {
  constexpr int most_restart = 4096;
  if (!(options.tolerance >= 0))
    fail(method, ": the tolerance is ", options.tolerance, "; it must be 0 or more");
  if (options.max_iterations < 0)
    fail(method, ": max_iterations is ", options.max_iterations, "; it must be 0 or more");
  if (options.restart < 1 || options.restart > most_restart) {
    fail(method, ": restart is ", options.restart, "; it must be from 1 to ", most_restart);
  }
  if (options.progress_interval < 1) {
    fail(method, ": progress_interval is ", options.progress_interval, "; it must be 1 or more");
  }
}

template <class T>
void check_system(const ExecutionSpace& exec, const char* method, const LinearSystem<T>& system) {
  const Checks checks(exec, method);
  if (system.extents[0] != system.extents[1] || system.extents[0] != system.b.size()) {
    fail(method, ": A is ", shape_text(system.extents.data(), 2), " and ", describe_shape(system.b),
         "; A must be square, and b must have its rows");
  }
  checks.same_shape(system.b, system.x);
  checks.separate_input(system.b, system.x);
  checks.writable(system.x);
  exec.backend().refuse_while_recording(method, "a call that waits");
}

template <class T>
class Solve {
 public:
  Solve(const ExecutionSpace& exec, Method method, const LinearSystem<T>& system,
        const solvers::Options& options)
      : exec_(exec),
        system_(system),
        options_(options),
        b_(strided_view<const T, 1>(system.b)),
        x_(strided_view<T, 1>(system.x)),
        cycle_(exec, method, system, options) {}

  solvers::Report run() {
    yoke::copy(exec_, b_, cycle_.residual());
    of_b_ = normalise_residual();
    if (of_b_.squared == 0) {
      yoke::fill(exec_, 0, x_);
      exec_.fence();
      return {true, 0, 0, Outcome::converged};
    }
    for (double before = std::numeric_limits<double>::infinity();;) {
      find_residual();
      const double residual = relative(of_r_.squared);
      if (const std::optional<Outcome> end = outcome(residual, before)) {
        return {*end == Outcome::converged, iterations_, residual, *end};
      }
      run_cycle(residual);
      before = residual;
    }
  }

 private:
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();

  /// The square root of `squared`, times 2^exponent.
  struct Norm {
    T squared;
    int exponent;
  };

  /// Scales the residual to about 1, which is exact, so that no square overflows or underflows.
  Norm normalise_residual() {
    const View<T> r = cycle_.residual();
    const T largest = cycle_.norm_max(r);
    if (largest == 0 || !std::isfinite(largest)) return {largest, 0};
    constexpr int most = std::numeric_limits<T>::max_exponent - 2;
    const int exponent = std::clamp(std::ilogb(largest), -most, most);
    yoke::scale(exec_, std::ldexp(T{1}, -exponent), r);
    return {cycle_.dot(r, r), exponent};
  }

  void find_residual() {
    yoke::copy(exec_, x_, cycle_.correction());  // An operator takes contiguous vectors.
    system_.multiply(cycle_.correction(), cycle_.residual());
    yoke::axpby(exec_, 1, b_, -1, cycle_.residual());
    of_r_ = normalise_residual();
  }

  /// ‖r‖ / ‖b‖ for a squared norm in this cycle's scale.
  double relative(double squared) const {
    return std::ldexp(std::sqrt(squared / of_b_.squared), of_r_.exponent - of_b_.exponent);
  }

  /// None if another cycle is worth its while. `before` is the true residual before the last one.
  std::optional<Outcome> outcome(double residual, double before) const {
    if (!std::isfinite(residual)) return Outcome::not_finite;
    if (residual <= options_.tolerance) return Outcome::converged;
    if (cancelled_) return Outcome::cancelled;
    if (stop_ == Stop::not_finite) return Outcome::not_finite;
    const bool halved = residual <= before / 2;
    if (stop_ == Stop::breakdown && !halved) return Outcome::breakdown;
    if (iterations_ == options_.max_iterations) return Outcome::iteration_limit;
    if (stop_ == Stop::reached && aimed_low_ && !halved) return Outcome::stagnation;
    if (residual >= before * (1 - 64 * epsilon)) return Outcome::stagnation;
    return std::nullopt;
  }

  void run_cycle(double residual) {
    // If the estimate has passed and the true residual has not, rounding is near. The next cycle
    // then aims low enough to show whether anything is left to gain.
    constexpr double low = 0.25;
    double gain = std::max(options_.tolerance / residual, epsilon);
    if (stop_ == Stop::reached) gain = std::min(gain, low);
    aimed_low_ = gain <= low;
    cycle_.start(of_r_.squared, static_cast<T>(gain * gain * of_r_.squared));
    const SolverScalars<T> end =
        iterate(std::min(cycle_.most_steps(), options_.max_iterations - iterations_));
    iterations_ += end.steps;
    stop_ = end.stop;
    if (end.steps == 0) return;
    cycle_.finish(end.steps);
    if (std::isfinite(cycle_.norm_max(cycle_.correction()))) {
      yoke::axpy(exec_, std::ldexp(T{1}, of_r_.exponent), cycle_.correction(), x_);
    } else {
      stop_ = Stop::not_finite;
    }
  }

  /// The iterations to queue before the next look, after `total`. A look costs a GPU as much as an
  /// iteration on 2^17 rows does. Those that are queued in vain are few and small, or at most an
  /// eighth.
  Index batch_after(Index total) const {
    if (exec_.backend().is_synchronous() || system_.ranks != nullptr) return 1;
    const Index least = std::clamp<Index>((Index{1} << 20) / (b_.size() + 1), 1, 16);
    const Index batch = std::clamp<Index>(total / 8, least, 32);
    const Index interval = options_.progress_interval;
    return options_.progress ? std::min(batch, interval - total % interval) : batch;
  }

  SolverScalars<T> iterate(Index most) {
    for (Index queued = 0;;) {
      const Index end = queued + std::min(batch_after(iterations_ + queued), most - queued);
      while (queued < end) cycle_.iterate(queued++);
      const SolverScalars<T> now = cycle_.scalars();
      const Index total = iterations_ + queued;
      if (options_.progress && now.steps == queued && total % options_.progress_interval == 0) {
        cancelled_ = !options_.progress({total, relative(now.squared)});
      }
      if (now.stop != Stop::none || queued == most || cancelled_) return now;
    }
  }

  const ExecutionSpace& exec_;
  const LinearSystem<T>& system_;
  const solvers::Options& options_;
  View<const T, 1, Layout::strided> b_;
  View<T, 1, Layout::strided> x_;
  Cycle<T> cycle_;
  Norm of_b_{};
  Norm of_r_{};
  Index iterations_ = 0;
  Stop stop_ = Stop::none;  // The last cycle's.
  bool aimed_low_ = false;
  bool cancelled_ = false;
};

}  // namespace

const char* name_of(Method method) {
  constexpr const char* names[] = {"cg", "bicgstab", "gmres"};
  return names[static_cast<int>(method)];
}

template <Real T>
solvers::Report solve_system(const ExecutionSpace& exec, Method method,
                             const LinearSystem<T>& system, const solvers::Options& options) {
  const DefaultFloatMode mode;
  check_options(name_of(method), options);
  check_system(exec, name_of(method), system);
  return Solve<T>(exec, method, system, options).run();
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(solve_system)

}  // namespace yoke::detail
