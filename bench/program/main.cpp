#include "common/command_line.hpp"
#include "compare.hpp"
#include "info.hpp"
#include "lab_command.hpp"
#include "solve.hpp"

namespace yoke::bench {
namespace {

int exit_code(bool same_bits) {
  if (same_bits) return 0;
  std::cerr
      << "yoke: the backends gave different bits. That is a bug in yoke or a hardware fault.\n";
  return results_differ;
}

CLI::App* add_solve_command(CLI::App& app, SolveOptions& options) {
  CLI::App* solve = app.add_subcommand(
      "solve", "Solve a sparse system on each backend, and check that the bits are equal");
  solve->add_option("FILE", options.matrix, "The matrix, in Matrix Market format")->required();
  add_text_option(*solve, "--rhs", options.side,
                  "b, as one column in that format (default: A times seeded random numbers)");
  const auto add_choice = [&](const char* name, std::string& value, const char* meaning,
                              const std::vector<std::string>& choices) {
    solve->add_option(name, value, meaning)->check(CLI::IsMember(choices))->capture_default_str();
  };
  add_choice("--method", options.method,
             "auto is cg if A seems symmetric and definite, and else gmres",
             {"auto", "cg", "bicgstab", "gmres"});
  add_choice("--preconditioner", options.preconditioner, "What stands for A's inverse",
             {"none", "jacobi", "block-jacobi", "chebyshev"});
  add_choice("--type", options.type, "The element type", {"f32", "f64"});
  solve->add_option("--tolerance", options.tolerance,
                    "For the relative residual (default: 1e-8, or 1e-5 for f32)");
  solve->add_option("--max-iterations", options.solver.max_iterations, "The most iterations")
      ->capture_default_str();
  solve
      ->add_option("--restart", options.solver.restart,
                   "The iterations after which gmres starts anew")
      ->capture_default_str();
  solve->add_option("--block", options.block_rows, "The rows in a block of block-jacobi")
      ->capture_default_str();
  add_backends_option(*solve, options.backends,
                      "Spaces, with commas between: serial, cpu[:threads], cuda[:device]");
  add_text_option(*solve, "--html", options.html, "Also draw the pattern and the convergence");
  return solve;
}

int run_yoke(int argc, char** argv) {
  CLI::App app("Shows what this machine's CPU and GPU can do.", "yoke");
  app.set_version_flag("--version", "yoke " YOKE_VERSION);
  app.require_subcommand(0, 1);
  const CLI::App* info = app.add_subcommand("info", "Describe the CPU and each GPU");

  CLI::App* compare = app.add_subcommand(
      "compare", "Time operations on each backend, and check that the bits are equal");
  CommonOptions common;
  std::string memory = "device";
  add_common_options(*compare, built_in_operations(), {"f32", "f64"}, common);
  compare->add_option("--memory", memory, "Where the GPU's arrays live (default: device)")
      ->check(CLI::IsMember({"device", "unified"}));

  SolveOptions solve_options;
  const CLI::App* solve = add_solve_command(app, solve_options);

  CLI::App* lab = app.add_subcommand("lab", "Show from what size the GPU wins, and why");
  LabOptions lab_options;
  lab->add_option("EXPERIMENT", lab_options.experiments, experiment_names() + " (default: all)");
  add_text_option(
      *lab, "--size", lab_options.size,
      "The most floats in an array: 1000000, 1e6, 2^20 or 1M (default: to fit the machine)", "N");
  add_backends_option(*lab, lab_options.backends,
                      "A cpu[:threads], and a cuda[:device] after a comma");
  add_output_options(*lab, lab_options.files);

  CLI::App* report = app.add_subcommand("report", "Lay results files over each other in one page");
  std::vector<std::string> inputs;
  OutputFiles outputs{.html_option = "-o"};
  report->add_option("RESULTS", inputs, "Files from --json")->required()->type_name("FILE");
  add_text_option(*report, "-o,--output,--html", outputs.html,
                  "The page (default: report.html, unless --csv is given)");
  add_text_option(*report, "--csv", outputs.csv, "The rows, for a spreadsheet");

  return run_program(app, argc, argv, [&] {
    if (compare->parsed()) {
      const CompareOptions options{common.selection, common.backends,
                                   memory == "unified" ? MemorySpace::unified : MemorySpace::device,
                                   common.files};
      return exit_code(run_compare(built_in_operations(), options, std::cout));
    }
    if (solve->parsed()) {
      const Verdict verdict = run_solve(solve_options, std::cout);
      return verdict.same_bits && !verdict.converged ? not_converged : exit_code(verdict.same_bits);
    }
    if (lab->parsed()) return exit_code(run_lab(lab_options, std::cout));
    if (info->parsed()) {
      print_info(std::cout);
    } else if (report->parsed()) {
      if (!outputs.html && !outputs.csv) outputs.html = "report.html";
      run_report(inputs, outputs);
      if (outputs.html) std::cerr << "yoke: wrote " << *outputs.html << '\n';
    } else {
      std::cerr << app.help();
      return bad_input;
    }
    return 0;
  });
}

}  // namespace
}  // namespace yoke::bench

int main(int argc, char** argv) { return yoke::bench::run_yoke(argc, argv); }
