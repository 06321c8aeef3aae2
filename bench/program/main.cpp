#include "common/command_line.hpp"
#include "compare.hpp"
#include "info.hpp"

int main(int argc, char** argv) {
  using namespace yoke::bench;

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

  return run_program(app, argc, argv, [&] {
    if (info->parsed()) {
      print_info(std::cout);
      return 0;
    }
    if (!compare->parsed()) {
      std::cerr << app.help();
      return bad_input;
    }
    const CompareOptions options{
        common.selection, common.backends,
        memory == "unified" ? yoke::MemorySpace::unified : yoke::MemorySpace::device, common.json};
    if (run_compare(built_in_operations(), options, std::cout)) return 0;
    std::cerr
        << "yoke: the backends gave different bits. That is a bug in yoke or a hardware fault.\n";
    return results_differ;
  });
}
