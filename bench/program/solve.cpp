#include "solve.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <ostream>

#include "common/progress.hpp"
#include "compare.hpp"
#include "report/solve_page.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/output_file.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {
namespace {

using detail::fail;
using detail::join;

std::string residual_text(double residual) {
  return join(std::scientific, std::setprecision(2), residual);
}

/// A system in host memory, with each row's columns ascending.
template <class T>
struct HostSystem {
  CsrArrays<T> a;
  Array<T> b;

  Index rows() const { return b.size(); }

  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    const Index* const starts = a.row_starts.data();
    for (Index row = 0; row < rows(); ++row) {
      for (Index e = starts[row]; e < starts[row + 1]; ++e)
        visit(row, a.columns.data()[e], a.values.data()[e]);
    }
  }

  T at(Index row, Index column) const {
    const Index* const columns = a.columns.data();
    const Index* const end = columns + a.row_starts.data()[row + 1];
    const Index* const found = std::lower_bound(columns + a.row_starts.data()[row], end, column);
    return found != end && *found == column ? a.values.data()[found - columns] : 0;
  }
};

template <class T>
HostSystem<T> read_system(const SolveOptions& options) {
  const ExecutionSpace host = select_space("cpu");
  const SparseMatrix<T> a = read_matrix_market<T>(host, options.matrix);
  if (a.rows() != a.columns() || a.rows() == 0) {
    fail("solve: ", options.matrix, " is ", a.rows(), "x", a.columns(),
         "; the matrix must be square, and not empty");
  }
  Array<T> b(host, {a.rows()});
  if (options.side) {
    const SparseMatrix<T> column = read_matrix_market<T>(host, *options.side);
    if (column.rows() != a.rows() || column.columns() != 1) {
      fail("--rhs: ", *options.side, " is ", column.rows(), "x", column.columns(), "; it must be ",
           a.rows(), "x1");
    }
    const T one = 1;
    spmv(host, column, view(&one, 1), b);
  } else {
    Array<T> answer(host, {a.rows()});
    fill_uniform(host, fill_seed, answer);
    spmv(host, a, answer, b);
  }
  return {a.to_csr(host), std::move(b)};
}

/// What a definite matrix must be, and can be told quickly.
template <class T>
bool may_suit_cg(const HostSystem<T>& system) {
  bool suits = true;
  system.for_each_entry(
      [&](Index row, Index column, T value) { suits = suits && value == system.at(column, row); });
  const bool positive = system.at(0, 0) > 0;
  for (Index row = 0; row < system.rows(); ++row) {
    suits = suits && (positive ? system.at(row, row) > 0 : system.at(row, row) < 0);
  }
  return suits;
}

template <class T>
PatternPicture picture_of(const HostSystem<T>& system) {
  const Index side = std::min(system.rows(), Index{160});
  PatternPicture picture{side, std::vector<bool>(side * side)};
  system.for_each_entry([&](Index row, Index column, T) {
    picture.filled[row * side / system.rows() * side + column * side / system.rows()] = true;
  });
  return picture;
}

template <class T>
struct Attempt {
  solvers::Report report;
  double setup_seconds;
  double solve_seconds;
  Array<T> x;
  std::vector<solvers::Progress> history;
};

/// `options` has its method and its tolerance by now.
template <class T>
Attempt<T> attempt_on(const ExecutionSpace& exec, const HostSystem<T>& system,
                      const SolveOptions& options, const Progress& progress) {
  using Clock = std::chrono::steady_clock;
  const auto since = [](Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  const Index n = system.rows();
  const auto b = to_space(exec, system.b);
  Array<T> x(exec, {n}, "x");
  const Clock::time_point start = Clock::now();
  const SparseMatrix<T> a = [&] {
    const CsrArrays<T> sent{to_space(exec, system.a.row_starts), to_space(exec, system.a.columns),
                            to_space(exec, system.a.values)};
    return SparseMatrix<T>(exec,
                           CsrMatrix(exec, {n, n}, sent.row_starts, sent.columns, sent.values));
  }();

  Attempt<T> result{};
  solvers::Options settings = options.solver;
  settings.progress_interval = is_gpu(exec) ? 16 : 1;  // Each call makes a GPU wait.
  const auto solve_with = [&](const auto& preconditioner) {
    const auto solve = [&](const solvers::Options& with) {
      fill(exec, 0, x);
      if (options.method == "cg") return solvers::cg(exec, a, b, x, with, preconditioner);
      if (options.method == "gmres") return solvers::gmres(exec, a, b, x, with, preconditioner);
      return solvers::bicgstab(exec, a, b, x, with, preconditioner);
    };
    result.setup_seconds = since(start);
    solvers::Options warm_up = settings;  // A GPU loads each kernel when it is first used.
    warm_up.max_iterations = std::min(warm_up.max_iterations, Index{1});
    solve(warm_up);
    settings.progress = [&, shown = Clock::now()](const solvers::Progress& now) mutable {
      result.history.push_back(now);
      if (since(shown) > 0.1) {
        progress.within(
            join("iteration ", now.iterations, ", residual ", residual_text(now.residual)));
        shown = Clock::now();
      }
      return true;
    };
    const Clock::time_point begun = Clock::now();
    result.report = solve(settings);
    result.solve_seconds = since(begun);
  };
  if (options.preconditioner == "none") solve_with(solvers::NoPreconditioner{});
  if (options.preconditioner == "jacobi") solve_with(solvers::Jacobi<T>(exec, a));
  if (options.preconditioner == "block-jacobi")
    solve_with(solvers::BlockJacobi<T>(exec, a, options.block_rows));
  if (options.preconditioner == "chebyshev") solve_with(solvers::Chebyshev<T>(exec, a));
  result.x = to_host(exec, x);
  return result;
}

template <class T>
bool have_same_bits(const Attempt<T>& one, const Attempt<T>& other) {
  const auto same = [](T u, T v) {
    return std::isnan(u) ? std::isnan(v) : u == v && std::signbit(u) == std::signbit(v);
  };
  return one.report.iterations == other.report.iterations &&
         one.report.outcome == other.report.outcome &&
         std::equal(one.x.data(), one.x.data() + one.x.size(), other.x.data(), same);
}

std::string advice_for(solvers::Outcome outcome, const SolveOptions& options) {
  using solvers::Outcome;
  if (outcome == Outcome::iteration_limit)
    return "Try a --preconditioner, or more --max-iterations.";
  if (outcome == Outcome::not_finite)
    return "The files hold such a value, or the iterations diverged.";
  if (options.method == "gmres")
    return "Try a --preconditioner, a longer --restart or a larger --tolerance. A may also be singular.";
  if (outcome == Outcome::breakdown)
    return "The method does not suit this matrix; try --method gmres.";
  return "Rounding allows no smaller residual; try a larger --tolerance.";
}

template <class T>
Verdict solve_file(SolveOptions options, const std::vector<ExecutionSpace>& spaces,
                   std::ostream& out) {
  Progress progress(1 + spaces.size());
  progress.next("reading");
  const HostSystem<T> system = read_system<T>(options);
  const bool chooses = options.method == "auto";
  if (chooses) options.method = may_suit_cg(system) ? "cg" : "gmres";
  options.solver.tolerance = options.tolerance.value_or(sizeof(T) == sizeof(float) ? 1e-5 : 1e-8);
  std::vector<Attempt<T>> attempts;
  for (const ExecutionSpace& exec : spaces) {
    progress.next(join(options.method, " on ", exec.name()));
    attempts.push_back(attempt_on(exec, system, options, progress));
    if (chooses && options.method == "cg" &&
        attempts[0].report.outcome == solvers::Outcome::breakdown) {
      options.method = "gmres";  // A was not definite after all.
      attempts[0] = attempt_on(exec, system, options, progress);
    }
  }
  progress.clear();

  SolveSummary summary;
  summary.sentences = {
      join(system.rows(), " rows and ", system.a.values.size(), " entries, in ", options.type, "."),
      join("Method: ", options.method, ". Preconditioner: ", options.preconditioner,
           ". Tolerance: ", options.solver.tolerance, ".")};
  summary.table = {
      {"backend", "setup", "solve", "speed-up", "iterations", "true residual", "outcome", "bits"}};
  const Attempt<T>& first = attempts.front();
  Verdict verdict{first.report.converged, true};
  for (std::size_t i = 0; i < spaces.size(); ++i) {
    const Attempt<T>& attempt = attempts[i];
    const bool same = have_same_bits(first, attempt);
    verdict.same_bits = verdict.same_bits && same;
    if (attempt.history.size() > summary.history.size()) summary.history = attempt.history;
    summary.table.push_back(
        {spaces[i].name(), detail::seconds_text(attempt.setup_seconds),
         detail::seconds_text(attempt.solve_seconds),
         detail::number_text(first.solve_seconds / attempt.solve_seconds),
         join(attempt.report.iterations), residual_text(attempt.report.residual),
         solvers::to_string(attempt.report.outcome),
         i == 0 ? "" : join(same ? "same as " : "DIFFER from ", spaces[0].name())});
  }
  detail::Table table;
  table.add_group("", summary.table[0], detail::Table::Align::left);
  for (std::size_t i = 1; i < summary.table.size(); ++i) table.add_row(summary.table[i]);
  out << options.matrix << ": " << summary.sentences[0] << '\n'
      << summary.sentences[1] << "\n\n"
      << table.text();
  if (!verdict.converged) {
    summary.sentences.push_back(join("Not converged: ", solvers::to_string(first.report.outcome),
                                     ". ", advice_for(first.report.outcome, options)));
    out << '\n' << summary.sentences.back() << '\n';
  }
  out.flush();
  if (options.html) {
    summary.file = options.matrix;
    summary.pattern = picture_of(system);
    summary.tolerance = options.solver.tolerance;
    detail::replace_file("--html", *options.html, solve_page_text(summary));
  }
  return verdict;
}

}  // namespace

Verdict run_solve(const SolveOptions& options, std::ostream& out) {
  OutputFiles{.html = options.html}.check({options.matrix, options.side.value_or(options.matrix)});
  if (options.html && options.html->ends_with(".mtx")) {
    fail("--html: ", *options.html,
         " is named like a matrix, which would be lost; give the file to write");
  }
  const std::vector<ExecutionSpace> spaces = choose_spaces(options.backends, out);
  return (options.type == "f32" ? solve_file<float> : solve_file<double>)(options, spaces, out);
}

}  // namespace yoke::bench
