#include "common/command_line.hpp"
#include "compare.hpp"
#include "info.hpp"
#include "lab_command.hpp"

namespace yoke::bench {
namespace {

int exit_code(bool same_bits) {
  if (same_bits) return 0;
  std::cerr
      << "yoke: the backends gave different bits. That is a bug in yoke or a hardware fault.\n";
  return results_differ;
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
