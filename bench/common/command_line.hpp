#pragma once

// The options that `yoke compare` and `yoke-peers` share.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>

#include "operations.hpp"

namespace yoke::bench {

// Exit codes.
inline constexpr int results_differ = 1;
inline constexpr int bad_input = 2;

struct CommonOptions {
  Selection selection;
  std::vector<std::string> backends;
  std::optional<std::string> json;
};

inline void add_common_options(CLI::App& command, const std::vector<Operation>& catalogue,
                               const std::vector<std::string>& types, CommonOptions& options) {
  using Text = const std::string&;
  command.add_option(
      "OP", options.selection.operations,
      operation_names(catalogue) + ", or all. A prefix s or d, as in saxpy, picks the type");
  command
      .add_option_function<std::string>(
          "--size", [&](Text size) { options.selection.size = size; },
          "A vector's length or a matrix's side: 1000000, 1e6, 2^20, 1M, or MxNxK")
      ->type_name("N");
  command
      .add_option_function<std::string>(
          "--type",
          [&](Text type) {
            const auto* found = std::find(std::begin(type_names), std::end(type_names), type);
            options.selection.type = static_cast<Type>(found - type_names);
          },
          "The element type (default: f32 and f64)")
      ->check(CLI::IsMember(types));
  command
      .add_option("--backends", options.backends,
                  "Spaces, with commas between: serial, cpu[:threads], cuda[:device]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  command
      .add_option_function<std::string>(
          "--json", [&](Text file) { options.json = file; }, "Also write the results to this file")
      ->type_name("FILE");
}

/// Parses the command line, calls `run`, and turns any failure into a message and an exit code.
template <class Run>
int run_program(CLI::App& app, int argc, char** argv, const Run& run) {
  try {
    app.parse(argc, argv);
    return run();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  } catch (const std::exception& error) {
    std::cerr << app.get_name() << ": " << error.what() << '\n';
    return bad_input;
  }
}

}  // namespace yoke::bench
