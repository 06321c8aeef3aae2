#include "support/float_state.hpp"
#include "support/sparse.hpp"

namespace test {
namespace {

namespace solvers = yoke::solvers;
using solvers::Outcome;

enum class Krylov { cg, bicgstab, gmres };
enum class Helper { none, jacobi, blocks, chebyshev };

constexpr Krylov every_method[] = {Krylov::cg, Krylov::bicgstab, Krylov::gmres};

template <class T>
struct Solved : solvers::Report {
  std::vector<T> x;
};

template <class T>
Solved<T> solved(Krylov method, const HostTriplets<T>& listed, const std::vector<T>& b,
                 const solvers::Options& options, Helper helper = Helper::none,
                 const ExecutionSpace& exec = space(), std::vector<T> start = {}) {
  const yoke::SparseMatrix<T> a = listed.on(exec);
  start.resize(b.size());
  const auto side = upload(b, exec);
  auto backwards = upload<T>({start.rbegin(), start.rend()}, exec);
  const auto x = yoke::reversed(backwards);
  const auto with = [&](const auto& preconditioner) -> Solved<T> {
    return {method == Krylov::cg ? solvers::cg(exec, a, side, x, options, preconditioner)
            : method == Krylov::bicgstab
                ? solvers::bicgstab(exec, a, side, x, options, preconditioner)
                : solvers::gmres(exec, a, side, x, options, preconditioner),
            download(x, exec)};
  };
  if (helper == Helper::jacobi) return with(solvers::Jacobi(exec, a));
  if (helper == Helper::blocks) return with(solvers::BlockJacobi(exec, a, 5));
  return helper == Helper::chebyshev ? with(solvers::Chebyshev(exec, a))
                                     : with(solvers::NoPreconditioner{});
}

template <class T>
bool same_solve(const Solved<T>& one, const Solved<T>& other) {
  return one.outcome == other.outcome && one.iterations == other.iterations &&
         same(one.residual, other.residual) && first_difference(one.x, other.x) == -1;
}

template <class T>
void check_convergence(double tolerance, std::initializer_list<Helper> helpers) {
  for (const Krylov method : every_method) {
    const HostTriplets<T> a = diffusion<T>(6, method == Krylov::cg ? 0 : T{0.5});
    const std::vector<T> b = Random(1).reals<T>(a.rows);
    const solvers::Options options{.tolerance = tolerance, .restart = 12};
    Index unhelped = 0;
    for (const Helper helper : helpers) {
      INFO("method ", method, ", preconditioner ", helper);
      const Solved<T> found = solved(method, a, b, options, helper);
      CHECK(
          (found.converged && found.outcome == Outcome::converged && found.residual <= tolerance));
      CHECK(std::abs(a.residual(b, found.x) - found.residual) < tolerance / 4);
      CHECK(same_solve(found, solved(method, a, b, options, helper, reference())));
      if (helper == Helper::none) unhelped = found.iterations;
      if (helper == Helper::chebyshev) CHECK(3 * found.iterations < 2 * unhelped);
    }
  }
}

TEST_CASE(
    "each solver reaches its tolerance in truth, at the same iteration and with the same bits") {
  check_convergence<double>(1e-9,
                            {Helper::none, Helper::jacobi, Helper::blocks, Helper::chebyshev});
  check_convergence<float>(1e-4, {Helper::none, Helper::chebyshev});
}

TEST_CASE("a solver needs an iteration for each distinct eigenvalue, whatever the scale of b") {
  HostTriplets<float> a{3000, 3000};
  for (Index i = 0; i < a.rows; ++i) a.add(i, i, static_cast<float>(1 + i % 3));
  for (const Krylov method : every_method) {
    for (const float size : {1.0F, 1e-30F, 1e30F}) {
      const Solved<float> found =
          solved(method, a, std::vector<float>(a.rows, 6 * size), {.tolerance = 1e-5});
      CHECK((found.converged && found.iterations == 3));
      CHECK(found.x[2] / size == doctest::Approx(2));
    }
  }
}

TEST_CASE(
    "a zero right-hand side, an empty system, and a start that is the answer take no iteration") {
  const HostTriplets<double> a{2, 2, {0, 1}, {0, 1}, {2, 4}};
  for (const Krylov method : every_method) {
    const Solved<double> nothing =
        solved(method, a, {0, 0}, {}, Helper::none, space(), {nan<double>, 1});
    CHECK((nothing.converged && nothing.iterations == 0 && nothing.residual == 0 &&
           nothing.x == std::vector<double>{0, 0}));
    const Solved<double> already =
        solved(method, a, {2, 8}, {.tolerance = 0}, Helper::none, space(), {1, 2});
    CHECK((already.converged && already.iterations == 0 && already.x == std::vector<double>{1, 2}));
    CHECK(solved(method, HostTriplets<double>{0, 0}, {}, {}, Helper::chebyshev).converged);
  }
}

TEST_CASE("breakdown and NaN are named, and leave x finite") {
  const HostTriplets<double> turn{2, 2, {0, 1}, {1, 0}, {1, -1}};
  const Solved<double> broken = solved(Krylov::bicgstab, turn, {1, 0}, {});
  CHECK((!broken.converged && broken.outcome == Outcome::breakdown && broken.iterations == 0 &&
         broken.x == std::vector<double>{0, 0}));
  CHECK(solved(Krylov::gmres, turn, {1, 0}, {}).x == std::vector<double>{0, 1});
  CHECK(solved(Krylov::gmres, turn, {1, 0}, {.restart = 1}).outcome == Outcome::stagnation);

  const HostTriplets<double> indefinite{3, 3, {0, 1, 2}, {0, 1, 2}, {1, -2, 5}};
  CHECK(solved(Krylov::cg, indefinite, {1, 1, 1}, {}).outcome == Outcome::breakdown);
  CHECK(solved(Krylov::cg, HostTriplets<double>{2, 2, {0, 1}, {0, 1}, {-1, -2}}, {1, 1}, {})
            .converged);

  const HostTriplets<double> singular{2, 2, {0}, {0}, {1}};
  for (const Krylov method : every_method) {
    INFO("method ", method);
    const Solved<double> stuck = solved(method, singular, {1, 1}, {});
    CHECK((stuck.outcome == Outcome::breakdown && std::isfinite(stuck.x[0] + stuck.x[1])));
    CHECK(solved(method, turn, {1, inf<double>}, {}).outcome == Outcome::not_finite);
    const Solved<double> spoilt =
        solved(method, HostTriplets<double>{1, 1, {0}, {0}, {nan<double>}}, {1}, {});
    CHECK((spoilt.outcome == Outcome::not_finite && spoilt.x[0] == 0));
  }
  CHECK(std::string(solvers::to_string(Outcome::breakdown)) == "breakdown");
}

TEST_CASE("an estimate that passes is no convergence while the true residual does not") {
  HostTriplets<double> hilbert{12, 12};
  for (int i = 0; i < 12; ++i) {
    for (int j = 0; j < 12; ++j) hilbert.add(i, j, 1.0 / (i + j + 1));
  }
  const std::vector<double> ones(12, 1);
  const Solved<double> found = solved(Krylov::cg, hilbert, ones, {.tolerance = 1e-14}, Helper::none,
                                      on_cuda() ? space() : serial());
  CHECK((!found.converged && found.residual > 1e-12 && found.iterations < 10'000));

  const HostTriplets<float> a = diffusion<float>(3);
  for (const Krylov method : every_method) {
    const Solved<float> floor = solved(method, a, Random(2).reals<float>(9), {.tolerance = 1e-12});
    CHECK(
        (floor.outcome == Outcome::stagnation && floor.residual < 1e-5 && floor.iterations < 100));
  }
}

TEST_CASE("progress is told at its interval, and cancelling equals a limit at that iteration") {
  const HostTriplets<double> a = diffusion<double>(8);
  const std::vector<double> b = Random(3).reals<double>(a.rows);
  for (const Krylov method : every_method) {
    std::vector<Index> told;
    double estimate = 0;
    const auto note = [&](const solvers::Progress& now) {
      told.push_back(now.iterations);
      estimate = now.residual;
      return now.iterations < 9;
    };
    const Solved<double> cancelled =
        solved(method, a, b, {.restart = 4, .progress = note, .progress_interval = 3});
    const Solved<double> limited = solved(method, a, b, {.max_iterations = 9, .restart = 4});
    CHECK(told == std::vector<Index>{3, 6, 9});
    CHECK((cancelled.outcome == Outcome::cancelled && limited.outcome == Outcome::iteration_limit &&
           !limited.converged));
    CHECK((cancelled.iterations == 9 && limited.iterations == 9 && cancelled.x == limited.x));
    CHECK(estimate == doctest::Approx(a.residual(b, limited.x)));
    CHECK(solved(method, a, b, {.max_iterations = 0}).residual == 1);
  }
}

TEST_CASE("a CsrMatrix and a callable solve as a SparseMatrix does, in any floating-point mode") {
  const HostTriplets<double> listed = diffusion<double>(4);
  const std::vector<double> b = Random(4).reals<double>(listed.rows);
  const std::vector<double> expected = solved(Krylov::cg, listed, b, {}).x;
  const yoke::CsrArrays<double> rows = listed.on().to_csr(space());
  const yoke::CsrMatrix csr(space(), {16, 16}, rows.row_starts, rows.columns, rows.values);
  const FloatScope scope;
  std::fesetround(FE_UPWARD);
  Array<double> x(space(), {16});
  solvers::cg(space(), csr, upload(b), x);
  CHECK(holds(x, expected));
  yoke::fill(space(), 0, x);
  solvers::cg(
      space(),
      [&, calls = 0](auto from, auto to) mutable { ++calls, yoke::spmv(space(), csr, from, to); },
      upload(b), x);
  CHECK(holds(x, expected));
  CHECK(std::fegetround() == FE_UPWARD);
}

TEST_CASE("block-Jacobi inverts the blocks, the short last one included") {
  const HostTriplets<double> listed{3, 3, {0, 1, 1, 2, 2}, {1, 0, 2, 0, 2}, {2, 4, 7, 7, 8}};
  const solvers::BlockJacobi inverse(space(), listed.on(), 2);
  const auto from = upload<double>({2, 12, 4});
  Array<double> to(space(), {3});
  inverse(from.view(), to.view());
  CHECK(holds(to, {3, 1, 0.5}));
  CHECK_ERROR("made for 3 rows", inverse(yoke::slice(from, yoke::between(0, 2)), to.view()));
  CHECK_ERROR("Jacobi: the diagonal is 0 in row 0", solvers::Jacobi(space(), listed.on()));
  CHECK_ERROR("the diagonal is inf in row 1",
              solvers::Jacobi(space(), upload<float>({1, inf<float>})));
  const HostTriplets<double> lame{3, 3, {0, 1}, {0, 1}, {1, 1}};
  CHECK_ERROR("the block of rows 2 to 2, counted from 0, is singular",
              solvers::BlockJacobi(space(), lame.on(), 2));
  CHECK_ERROR("block_rows is 33", solvers::BlockJacobi(space(), listed.on(), 33));
  CHECK_ERROR("the degree is 0", solvers::Chebyshev(space(), diffusion<float>(2).on(), 0));
  CHECK_ERROR("A is 2x3; it must be square",
              solvers::Jacobi(space(), HostTriplets<float>{2, 3}.on()));
}

TEST_CASE("a solver refuses bad arguments, and leaves x alone") {
  const auto a = diffusion<double>(2).on();
  const auto b = upload<double>({1, 2, 3, 4});
  auto x = upload<double>({5, 6, 7, 8});
  CHECK_ERROR("cg: the tolerance is nan",
              solvers::cg(space(), a, b, x, {.tolerance = nan<double>}));
  CHECK_ERROR("max_iterations is -1", solvers::bicgstab(space(), a, b, x, {.max_iterations = -1}));
  CHECK_ERROR("gmres: restart is 0", solvers::gmres(space(), a, b, x, {.restart = 0}));
  CHECK_ERROR("progress_interval is 0", solvers::cg(space(), a, b, x, {.progress_interval = 0}));
  CHECK_ERROR("A is 4x5", solvers::cg(space(), HostTriplets<double>{4, 5}.on(), b, x));
  CHECK_ERROR("x has 3 elements", solvers::cg(space(), a, b, yoke::slice(x, yoke::between(0, 3))));
  CHECK_ERROR("overlap", solvers::cg(space(), a, x, x));
  CHECK_ERROR("cannot be recorded",
              yoke::record(space(), "step", [&] { solvers::cg(space(), a, b, x); }));
  CHECK(holds(x, {5, 6, 7, 8}));
}

}  // namespace
}  // namespace test
