#include "outputs.hpp"

#include <algorithm>
#include <map>

#include "common/results_file.hpp"
#include "csv.hpp"
#include "page.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/output_file.hpp"

namespace yoke::bench {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored))
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  return fs::weakly_canonical(fs::absolute(a), ignored) ==
         fs::weakly_canonical(fs::absolute(b), ignored);
}

/// Files of one name get that of their folder too, and if that does not help, their number.
void name_apart(std::vector<Run>& runs, const std::vector<std::string>& files) {
  for (const bool by_folder : {true, false}) {
    std::map<std::string, int> uses;
    for (const Run& run : runs) ++uses[run.name];
    for (std::size_t i = 0; i < runs.size(); ++i) {
      std::string& name = runs[i].name;
      if (uses[name] == 1) continue;
      name = by_folder ? (fs::path(files[i]).parent_path().filename() / name).string()
                       : detail::join(name, " (", i + 1, ")");
    }
  }
}

}  // namespace

void OutputFiles::check(const std::vector<std::string>& inputs) const {
  std::vector<std::string> taken = inputs;
  for (const auto& [option, file] :
       {std::pair("--json", &json), std::pair(html_option, &html), std::pair("--csv", &csv)}) {
    if (!*file) continue;
    const fs::path path = file->value();
    detail::check_writable(option, path);
    if (file != &json && path.extension() == ".json") {
      detail::fail(option, ": ", path,
                   " is named like a results file, which would be lost; give the file to write");
    }
    if (std::any_of(taken.begin(), taken.end(),
                    [&](const auto& other) { return is_same_file(path, other); })) {
      detail::fail(option, ": ", path,
                   " is also an input or another output; give it a file of its own");
    }
    taken.push_back(path);
  }
}

void OutputFiles::write(const std::vector<Run>& runs) const {
  if (json) detail::replace_file("--json", *json, results_text(runs.at(0)));
  if (html) detail::replace_file(html_option, *html, page_text(runs));
  if (csv) detail::replace_file("--csv", *csv, csv_text(runs));
}

void run_report(const std::vector<std::string>& inputs, const OutputFiles& outputs) {
  outputs.check(inputs);
  std::vector<Run> runs;
  runs.reserve(inputs.size());
  for (const std::string& file : inputs) runs.push_back(read_results(file));
  name_apart(runs, inputs);
  outputs.write(runs);
}

}  // namespace yoke::bench
