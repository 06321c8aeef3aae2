#pragma once

// Krylov solvers for A·x = b. Each starts from x as it is given, leaves its answer there, and
// waits. The iterations and the bits are the same on every backend.
//
// A is a SparseMatrix, a CsrMatrix, or a callable `(View<const T> from, View<T> to)` that queues
// to = A·from on `exec`. A preconditioner is such a callable too, and stands for A's inverse.
// A GPU is asked for its residual only now and then, so it may make a few more calls than it has
// iterations. Their results are not used.
//
// Each throws, with x untouched, for bad options, for shapes that do not fit, if x overlaps b, for
// memory that `exec` cannot reach, and if the pool lacks the workspace. A solve that fails is no
// error: the report says why.

#include <cstdint>

#include "yoke/core/function_ref.hpp"
#include "yoke/detail/callback.hpp"
#include "yoke/sparse_matrix.hpp"

namespace yoke {

namespace solvers {

/// Why a solver stopped.
enum class Outcome : std::uint8_t {
  converged,
  iteration_limit,
  breakdown,   ///< The method would divide by zero, or CG found that a matrix is not definite.
  stagnation,  ///< The true residual no longer falls.
  not_finite,  ///< It met a NaN or an infinity.
  cancelled,   ///< By `Options::progress`.
};

/// Such as "converged" or "breakdown".
const char* to_string(Outcome outcome);

struct Progress {
  Index iterations;
  double residual;  ///< The method's own estimate of ‖b − A·x‖ / ‖b‖.
};

// NOLINTBEGIN(readability-redundant-member-init): g++ else warns when a list omits one.
struct Options {
  double tolerance = 1e-6;  ///< For ‖b − A·x‖ / ‖b‖.
  Index max_iterations = 10'000;
  int restart = 30;  ///< The iterations after which GMRES starts anew, from 1 to 4,096.

  /// Takes `exact_dot` for `dot`, which gives the iterations and the bits of a solve across ranks.
  bool exact_dots = false;

  /// Called as `bool(const Progress&)` after every `progress_interval` iterations. It returns
  /// whether to go on.
  detail::Callback<bool(const Progress&)> progress = {};
  Index progress_interval = 1;
};
// NOLINTEND(readability-redundant-member-init)

struct Report {
  bool converged;  ///< Whether `residual` is within the tolerance.
  Index iterations;
  double residual;  ///< ‖b − A·x‖ / ‖b‖, computed anew from the final x. It is 0 if b is.
  Outcome outcome;
};

struct NoPreconditioner {};

}  // namespace solvers

namespace detail {

enum class Method : std::uint8_t { cg, bicgstab, gmres };

const char* name_of(Method method);

template <class T>
using LinearMap = FunctionRef<void(View<const T>, View<T>)>;

/// Reductions over the ranks that share the vectors.
template <class T>
struct AcrossRanks {
  FunctionRef<T(View<const T>, View<const T>)> dot;
  FunctionRef<T(View<const T>)> norm_max;
};

template <Real T>
struct LinearSystem {
  LinearMap<T> multiply;
  const LinearMap<T>* precondition;  ///< Or null.
  const AcrossRanks<T>* ranks;       ///< Or null.
  Extents<2> extents;                ///< A's.
  Operand b;
  Operand x;
};

template <Real T>
solvers::Report solve_system(const ExecutionSpace& exec, Method method,
                             const LinearSystem<T>& system, const solvers::Options& options);

template <class F, class T>
concept MapOf = std::is_invocable_v<F&, View<const T>, View<T>>;

template <class A, class B, class X, class M, class T = ElementOf<X>>
solvers::Report solve(const ExecutionSpace& exec, Method method, A& a, const B& b, X& x,
                      const solvers::Options& options, M& preconditioner,
                      const AcrossRanks<std::type_identity_t<T>>* ranks = nullptr) {
  constexpr bool has_preconditioner =
      !std::is_same_v<std::remove_const_t<M>, solvers::NoPreconditioner>;
  constexpr bool is_sparse = std::is_same_v<std::remove_const_t<A>, SparseMatrix<T>>;
  constexpr bool is_csr = std::is_same_v<std::remove_const_t<A>, CsrMatrix<T, std::int32_t>> ||
                          std::is_same_v<std::remove_const_t<A>, CsrMatrix<T, std::int64_t>>;
  static_assert(
      is_sparse || is_csr || MapOf<A, T>,
      "A must be a SparseMatrix or a CsrMatrix of x's type, or a callable (View<const T>, View<T>)");
  static_assert(
      !has_preconditioner || MapOf<M, T>,
      "a preconditioner must be a callable (View<const T>, View<T>), where T is x's type");
  Extents<2> extents(b.size(), b.size());
  if constexpr (is_sparse) extents = {a.rows(), a.columns()};
  if constexpr (is_csr) extents = {a.extent(0), a.extent(1)};
  const auto multiply = [&](View<const T> from, View<T> to) {
    if constexpr (is_sparse || is_csr) {
      yoke::spmv(exec, a, from, to);
    } else {
      a(from, to);
    }
  };
  const auto precondition = [&]([[maybe_unused]] View<const T> from, [[maybe_unused]] View<T> to) {
    if constexpr (has_preconditioner) preconditioner(from, to);
  };
  const LinearMap<T> inverse = precondition;
  return detail::solve_system<T>(
      exec, method,
      {multiply, has_preconditioner ? &inverse : nullptr, ranks, extents,
       detail::vector_operand<T>("b", b), detail::vector_operand<T>("x", x)},
      options);
}

}  // namespace detail

namespace solvers {

/// Conjugate gradients. A and the preconditioner must be symmetric and definite.
template <class A, RealInput B, RealOutput X, class M = NoPreconditioner>
Report cg(const ExecutionSpace& exec, A&& a, const B& b, X&& x, const Options& options = {},
          M&& preconditioner = {}) {
  return detail::solve(exec, detail::Method::cg, a, b, x, options, preconditioner);
}

/// BiCGStab, for any square A. An iteration has two products. It preconditions from the right.
template <class A, RealInput B, RealOutput X, class M = NoPreconditioner>
Report bicgstab(const ExecutionSpace& exec, A&& a, const B& b, X&& x, const Options& options = {},
                M&& preconditioner = {}) {
  return detail::solve(exec, detail::Method::bicgstab, a, b, x, options, preconditioner);
}

/// Restarted GMRES, for any square A. Its residual never grows. It preconditions from the right.
template <class A, RealInput B, RealOutput X, class M = NoPreconditioner>
Report gmres(const ExecutionSpace& exec, A&& a, const B& b, X&& x, const Options& options = {},
             M&& preconditioner = {}) {
  return detail::solve(exec, detail::Method::gmres, a, b, x, options, preconditioner);
}

}  // namespace solvers
}  // namespace yoke
