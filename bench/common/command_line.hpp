#pragma once

// The options that several commands share.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>

#include "operations.hpp"
#include "report/outputs.hpp"

namespace yoke::bench {

// Exit codes.
inline constexpr int results_differ = 1;
inline constexpr int bad_input = 2;
inline constexpr int not_converged = 3;

struct CommonOptions {
  Selection selection;
  std::vector<std::string> backends;
  OutputFiles files;
};

inline void add_text_option(CLI::App& command, const std::string& name,
                            std::optional<std::string>& value, const std::string& meaning,
                            const std::string& type = "FILE") {
  const auto store = [&](const std::string& text) { value = text; };
  command.add_option_function<std::string>(name, store, meaning)->type_name(type);
}

inline void add_output_options(CLI::App& command, OutputFiles& files) {
  add_text_option(command, "--json", files.json, "Also write the results to this file");
  add_text_option(command, "--html", files.html, "Also write a page of charts");
  add_text_option(command, "--csv", files.csv, "Also write the rows for a spreadsheet");
}

inline void add_backends_option(CLI::App& command, std::vector<std::string>& backends,
                                const std::string& meaning) {
  command.add_option("--backends", backends, meaning)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
}

inline void add_common_options(CLI::App& command, const std::vector<Operation>& catalogue,
                               const std::vector<std::string>& types, CommonOptions& options) {
  using Text = const std::string&;
  command.add_option(
      "OP", options.selection.operations,
      operation_names(catalogue) + ", or all. A prefix s or d, as in saxpy, picks the type");
  add_text_option(command, "--size", options.selection.size,
                  "A vector's length or a matrix's side: 1000000, 1e6, 2^20, 1M, or MxNxK", "N");
  command
      .add_option_function<std::string>(
          "--type",
          [&](Text type) {
            const auto* found = std::find(std::begin(type_names), std::end(type_names), type);
            options.selection.type = static_cast<Type>(found - type_names);
          },
          "The element type (default: f32 and f64)")
      ->check(CLI::IsMember(types));
  add_backends_option(command, options.backends,
                      "Spaces, with commas between: serial, cpu[:threads], cuda[:device]");
  add_output_options(command, options.files);
}

/// Parses the command line, calls `run`, and turns any failure into a message and an exit code.
template <class Run>
int run_program(CLI::App& app, int argc, char** argv, const Run& run) {
  int code = bad_input;
  try {
    app.parse(argc, argv);
    code = run();
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) code = 0;
  } catch (const std::exception& error) {
    std::cerr << app.get_name() << ": " << error.what() << '\n';
  }
  if (std::cout.flush()) return code;
  std::cerr << app.get_name()
            << ": cannot write to standard output, so what it shows is incomplete\n";
  return code == 0 ? bad_input : code;
}

}  // namespace yoke::bench
