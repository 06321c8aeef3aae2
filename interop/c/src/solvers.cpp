#include "yoke/solvers.hpp"

#include "sparse.hpp"
#include "yoke/preconditioners.hpp"

namespace yoke::detail::c {
namespace {

/// What both kinds of solve are given.
struct SolveRequest {
  const Call& call;
  const ExecutionSpace& exec;
  const yoke_view& b;
  const yoke_view& x;
  const yoke_solver_options& options;
  yoke_solver_report& report;

  template <class T>
  void run(LinearMap<T> multiply, const LinearMap<T>* precondition,
           const Extents<2>& extents) const {
    solvers::Options settings{options.tolerance, options.max_iterations, options.restart};
    if (options.progress != nullptr) {
      settings.progress_interval = options.progress_interval;
      settings.progress = [this](const solvers::Progress& now) {
        return options.progress(options.context, now.iterations, now.residual) != 0;
      };
    }
    const yoke_type type = std::is_same_v<T, float> ? YOKE_F32 : YOKE_F64;
    const solvers::Report found =
        solve_system<T>(exec, call.choice("method", options.method, Method::gmres),
                        {multiply, precondition, nullptr, extents, call.operand("b", b, type, 1),
                         call.operand("x", x, type, 1)},
                        settings);
    report = {static_cast<yoke_outcome>(found.outcome), found.iterations, found.residual};
  }

  template <class T>
  void run(const SparseMatrix<T>& a) const {
    const auto multiply = [&](View<const T> from, View<T> to) { yoke::spmv(exec, a, from, to); };
    const auto with = [&](LinearMap<T> precondition) {
      run<T>(multiply, &precondition, {a.rows(), a.columns()});
    };
    switch (call.choice("preconditioner", options.preconditioner, YOKE_CHEBYSHEV)) {
      case YOKE_NO_PRECONDITIONER: return run<T>(multiply, nullptr, {a.rows(), a.columns()});
      case YOKE_JACOBI: return with(solvers::Jacobi<T>(exec, a));
      case YOKE_BLOCK_JACOBI: return with(solvers::BlockJacobi<T>(exec, a, options.block_rows));
      case YOKE_CHEBYSHEV: return with(solvers::Chebyshev<T>(exec, a, options.degree));
    }
  }

  /// A caller's function, as a solver calls it.
  template <class T>
  auto wrap(const char* name, yoke_operator function) const {
    return [this, name, function](View<const T> from, View<T> to) {
      const auto as_view = [&](const T* data) {
        return yoke_vector(data, x.type, to.size(), static_cast<yoke_memory>(to.memory_space()));
      };
      if (const yoke_status status =
              function(options.context, as_view(from.data()), as_view(to.data()));
          status != YOKE_OK) {
        call.refuse(name, " returned status ", static_cast<int>(status),
                    "; the last message was \"", yoke_message(), "\"");
      }
    };
  }
};

}  // namespace

extern "C" {

yoke_solver_options yoke_solver_defaults() {
  const solvers::Options usual;
  constexpr int block_rows = 3;
  return {YOKE_CG,
          YOKE_NO_PRECONDITIONER,
          usual.tolerance,
          usual.max_iterations,
          usual.restart,
          block_rows,
          solvers::Chebyshev<double>::usual_degree,
          static_cast<int>(usual.progress_interval),
          nullptr,
          nullptr};
}

const char* yoke_outcome_name(yoke_outcome outcome) {
  const bool known = outcome >= YOKE_CONVERGED && outcome <= YOKE_CANCELLED;
  return known ? solvers::to_string(static_cast<solvers::Outcome>(outcome)) : "unknown";
}

yoke_status yoke_solve(const yoke_space* space, const yoke_sparse* a, yoke_view b, yoke_view x,
                       yoke_solver_options options, yoke_solver_report* report) {
  return guarded("solve", [&](const Call& call) {
    const SolveRequest request{call, call.exec(space), b,
                               x,    options,          call.required("the report", report)};
    std::visit([&](const auto& matrix) { request.run(matrix); }, call.required("A", a).matrix);
  });
}

yoke_status yoke_solve_operator(const yoke_space* space, yoke_operator multiply,
                                yoke_operator precondition, yoke_view b, yoke_view x,
                                yoke_solver_options options, yoke_solver_report* report) {
  return guarded("solve", [&](const Call& call) {
    const SolveRequest request{call, call.exec(space), b,
                               x,    options,          call.required("the report", report)};
    if (multiply == nullptr) call.refuse("multiply is null");
    if (options.preconditioner != YOKE_NO_PRECONDITIONER) {
      call.refuse(
          "the options name a preconditioner, which needs a matrix; pass a function of your own instead");
    }
    call.with_real("x", x, [&]<class T>(T) {
      const auto function = request.wrap<T>("precondition", precondition);
      const LinearMap<T> inverse = function;
      request.run<T>(request.wrap<T>("multiply", multiply),
                     precondition != nullptr ? &inverse : nullptr, {b.extents[0], b.extents[0]});
    });
  });
}

}  // extern "C"
}  // namespace yoke::detail::c
