#include "yoke/solvers.hpp"

#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>

#include "sparse.hpp"
#include "yoke/copy.hpp"
#include "yoke/preconditioners.hpp"

namespace yoke::detail::python {
namespace {

template <class T>
using OwnedMap = std::function<void(View<const T>, View<T>)>;

/// One of yoke's own.
struct Preconditioner {
  ExecutionSpace exec;
  std::variant<OwnedMap<float>, OwnedMap<double>> map;

  // With `template <Real> class Kind`, g++ 12 at times goes on to take int for a Real.
  template <template <class> class Kind, class T, class... Arguments>
  void make(const Arguments&... arguments) {
    map = OwnedMap<T>([made = std::make_shared<Kind<T>>(exec, arguments...)](
                          View<const T> from, View<T> to) { (*made)(from, to); });
  }

  /// Throws unless a solve on `other`, in T, may use it.
  template <class T>
  const OwnedMap<T>& for_solve(const Call& call) const {
    if (call.exec != exec &&
        !(exec.backend().is_synchronous() && call.exec.backend().is_synchronous())) {
      fail(call.operation,
           ": the preconditioner was made on another space or queue; make it on this one");
    }
    if (!std::holds_alternative<OwnedMap<T>>(map))
      fail<WrongType>(call.operation, ": the preconditioner's dtype is not that of x");
    return std::get<OwnedMap<T>>(map);
  }
};

template <template <class> class Kind>
struct PreconditionerOf : Preconditioner {
  explicit PreconditionerOf(Exec queue) : Preconditioner{queue, {}} {}

  template <class... Numbers>
  PreconditionerOf(Exec queue, const AnySparse& matrix, Numbers... numbers)
      : Preconditioner{queue, {}} {
    const WithoutGil unlocked;
    matrix.use_on(exec, [&]<class T>(const SparseMatrix<T>& a) {
      a.used_on(exec);
      make<Kind, T>(a, numbers...);
    });
  }
};

void make_from_diagonal(PreconditionerOf<solvers::Jacobi>* self, Exec exec, ArrayLike vector) {
  const Input diagonal({exec, "Jacobi"}, "diagonal", vector, 1);
  PreconditionerOf<solvers::Jacobi> made(exec);
  diagonal.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    made.make<solvers::Jacobi, T>(strided_view<const T, 1>(diagonal));
  });
  new (self) PreconditionerOf<solvers::Jacobi>(std::move(made));
}

/// Calls Python's `function(x, y)`. It gets arrays of its own, which it may keep after the solver's
/// are gone.
template <class T>
OwnedMap<T> map_in_python(Exec exec, const WithoutGil& unlocked, nb::handle function) {
  return [&exec, &unlocked, function](View<const T> from, View<T> to) {
    const AnyArray x =
        AnyArray::copy_of(exec, "solve", operand("x", from), element_type<T>, MemorySpace::device);
    const AnyArray y = AnyArray::allocate(exec, "solve", extents_of(x.elements), element_type<T>);
    // A function that forgets y is then reported.
    run_formula<T>(exec, "solve", Formula::fill, std::numeric_limits<T>::quiet_NaN(), y.elements,
                   T{0}, y.elements, y.elements);
    unlocked.with_gil(
        [&] { function(nb::cast(x, nb::rv_policy::copy), nb::cast(y, nb::rv_policy::copy)); });
    y.storage->wait_for_consumers();
    copy(exec, y.elements, operand("y", to));
  };
}

/// Lets Python's handlers of signals run now and then, and throws what they raise.
class SignalWatch {
 public:
  void look(const WithoutGil& unlocked) {
    if (Clock::now() < next_) return;
    unlocked.with_gil([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
    next_ = Clock::now() + interval;
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Taking the GIL from a busy thread may cost 5 ms.
  static constexpr std::chrono::milliseconds interval{100};

  Clock::time_point next_ = Clock::now() + interval;
};

inline constexpr auto operator_hint = nb::detail::const_name("yoke.protocols.Operator");
inline constexpr auto progress_hint =
    nb::detail::const_name("collections.abc.Callable[[int, float], object]");
inline constexpr auto inverse_hint = nb::detail::const_name("yoke.protocols.Inverse");

template <Method Kind>
solvers::Report run_solver(Exec exec, Hinted<operator_hint> a, ArrayLike side, ArrayLike start,
                           double tolerance, Index max_iterations, int restart, bool exact_dots,
                           std::optional<Hinted<inverse_hint>> preconditioner,
                           std::optional<Hinted<progress_hint>> progress, Index progress_interval) {
  const Call call{exec, name_of(Kind)};
  const Input b(call, "b", side, 1);
  const Written x(call, "x", start);
  x.expect_like(b);
  const auto expect_callable = [&](nb::handle object, const char* name, const char* wanted) {
    if (PyCallable_Check(object.ptr()) == 0)
      fail<WrongType>(call.operation, ": ", name, " is of type ", nb::inst_name(object).c_str(),
                      "; pass ", wanted);
  };
  std::optional<AnySparse> converted;
  const AnySparse* matrix = nullptr;
  if (nb::hasattr(a.object, "tocsr")) {
    matrix = &converted.emplace(AnySparse::from_foreign(exec, a.object));
  } else if (!nb::try_cast(a.object, matrix, false)) {
    expect_callable(a.object, "a", "a sparse matrix, or a function (x, y) that sets y to a·x");
  }
  if (matrix != nullptr) b.expect_type(matrix->type(), "a");
  const Preconditioner* own = nullptr;
  if (preconditioner && !nb::try_cast(preconditioner->object, own, false)) {
    expect_callable(preconditioner->object, "preconditioner",
                    "one of yoke.solvers, or a function (x, y)");
  }
  if (progress) expect_callable(progress->object, "progress", "a function (iterations, residual)");

  return b.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    solvers::Options options{tolerance, max_iterations, restart, exact_dots, {}, progress_interval};
    if (progress) {
      options.progress = [&](const solvers::Progress& now) {
        return unlocked.with_gil([&] {
          const nb::object answer = progress->object(now.iterations, now.residual);
          return answer.is_none() || static_cast<bool>(nb::bool_(answer));
        });
      };
    }
    OwnedMap<T> inverse;
    if (preconditioner)
      inverse = own != nullptr ? own->for_solve<T>(call)
                               : map_in_python<T>(exec, unlocked, preconditioner->object);

    solvers::Report report{};
    SignalWatch signals;
    const auto run = [&](LinearMap<T> multiply, const Extents<2>& extents) {
      const auto watched = [&](View<const T> from, View<T> to) {
        signals.look(unlocked);
        multiply(from, to);
      };
      const LinearMap<T> precondition = inverse;
      report = solve_system<T>(exec, Kind,
                               {watched, inverse ? &precondition : nullptr, nullptr, extents, b, x},
                               options);
    };
    if (matrix == nullptr) {
      run(map_in_python<T>(exec, unlocked, a.object), {b.elements().size(), b.elements().size()});
    } else {
      matrix->use_on(exec, [&](const auto&) {
        run(
            [&](View<const T> from, View<T> to) {
              yoke::spmv(exec, std::get<SparseMatrix<T>>(matrix->matrix), from, to);
            },
            matrix->extents());
      });
    }
    return report;
  });
}

template <Method Kind>
void bind_solver(nb::module_& module, const char* summary) {
  const solvers::Options usual;
  module.def(
      name_of(Kind), run_solver<Kind>, "space"_a, "a"_a, "b"_a, "x"_a, nb::kw_only(),
      "tolerance"_a = usual.tolerance, "max_iterations"_a = usual.max_iterations,
      "restart"_a = usual.restart, "exact_dots"_a = usual.exact_dots,
      "preconditioner"_a = nb::none(), "progress"_a = nb::none(),
      "progress_interval"_a = usual.progress_interval,
      join(
          summary,
          "\n\nIt solves a·x = b from x as it is given, until ‖b - a·x‖ / ‖b‖ is within the tolerance, and waits.\n"
          "a is a sparse matrix, or a function (x, y) that sets the yoke.Array y to a·x. A preconditioner may be\n"
          "such a function too. progress(iterations, residual) may return False to stop. A solve that fails\n"
          "raises nothing: the report says why. Ctrl-C stops it.")
          .c_str());
}

std::string report_text(const solvers::Report& report) {
  return join("<yoke.solvers.Report ", to_string(report.outcome), " after ", report.iterations,
              " iterations, residual ", report.residual, ">");
}

}  // namespace

void bind_solvers(nb::module_& module) {
  using solvers::Report;
  using ReportState = std::tuple<Index, double, std::uint8_t>;
  nb::class_<Report>(module, "Report", "How a solve ended.")
      .def_ro("converged", &Report::converged, "Whether the residual is within the tolerance.")
      .def_ro("iterations", &Report::iterations, "The same on every backend.")
      .def_ro("residual", &Report::residual, "‖b - a·x‖ / ‖b‖, computed anew from the final x.")
      .def_prop_ro(
          "outcome", [](const Report& self) { return to_string(self.outcome); },
          R"(Why it stopped, such as "converged" or "breakdown".)")
      .def("__repr__", report_text)
      .def("__getstate__",
           [](const Report& self) {
             return ReportState(self.iterations, self.residual,
                                static_cast<std::uint8_t>(self.outcome));
           })
      .def("__setstate__", [](Report& self, const ReportState& state) {
        const auto outcome = std::min(static_cast<solvers::Outcome>(std::get<2>(state)),
                                      solvers::Outcome::cancelled);
        new (&self) Report{outcome == solvers::Outcome::converged, std::get<0>(state),
                           std::get<1>(state), outcome};
      });

  const nb::class_<Preconditioner> base(
      module, "Preconditioner",
      "An approximate inverse, made from a matrix's values as they are then.");
  nb::class_<PreconditionerOf<solvers::Jacobi>, Preconditioner>(module, "Jacobi",
                                                                "Divides by the diagonal.")
      .def(nb::init<Exec, const AnySparse&>(), "space"_a, "a"_a, "For a matrix.")
      .def("__init__", make_from_diagonal, "space"_a, "diagonal"_a,
           "For a function whose matrix has this diagonal.");
  nb::class_<PreconditionerOf<solvers::BlockJacobi>, Preconditioner>(
      module, "BlockJacobi", "Solves with the square blocks on the diagonal.")
      .def(nb::init<Exec, const AnySparse&, int>(), "space"_a, "a"_a, "block_rows"_a,
           "A block has from 1 to 32 rows.");
  nb::class_<PreconditionerOf<solvers::Chebyshev>, Preconditioner>(
      module, "Chebyshev", "A polynomial in a symmetric definite matrix over its diagonal.")
      .def(nb::init<Exec, const AnySparse&, int>(), "space"_a, "a"_a,
           "degree"_a = solvers::Chebyshev<double>::usual_degree, "It takes `degree` products.");

  bind_solver<Method::cg>(
      module, "Conjugate gradients. a and the preconditioner must be symmetric and definite.");
  bind_solver<Method::bicgstab>(module, "BiCGStab, for any square a.");
  bind_solver<Method::gmres>(module,
                             "GMRES, for any square a. It starts anew after `restart` iterations.");
}

}  // namespace yoke::detail::python
