#include "page.hpp"

#include <sstream>

#include "chart.hpp"
#include "markup.hpp"
#include "sections.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::join;

std::string hardware_of(const Processor& on) {
  const Machine& machine = on.run->machine;
  if (on.backend == "cuda") return machine.gpu.value_or("unnamed");
  if (on.backend == "sim") return "one thread of the CPU, whose times say nothing of a GPU";
  if (on.backend != "cpu") return machine.cpu;
  return join(machine.cpu, machine.threads ? join(", ", *machine.threads, " threads") : "",
              machine.instruction_set.empty() ? "" : ", ", machine.instruction_set);
}

void write_machine(std::ostream& out, const Run& run, const Survey& survey) {
  out << "<div class='card machine'>" << element("h3", run.name);
  for (const Processor& on : survey.processors()) {
    if (on.run != &run) continue;
    out << "<p>" << key_svg({"", on.colour}) << escaped(join(on.name, ": ", hardware_of(on)))
        << "</p>";
  }
  if (run.rows.empty()) out << element("p", run.machine.cpu + ": no measurements.");
  for (const std::string& note : run.notes) out << element("p", note, " class='why'");

  std::size_t checked = 0;
  std::size_t wrong = 0;
  for (const Row& row : run.rows) {
    checked += row.same_bits ? 1 : 0;
    wrong += row.same_bits == false ? 1 : 0;
  }
  if (wrong > 0) {
    out << element("p",
                   join(wrong, " of ", checked,
                        " checked results had the wrong bits. The table at the end marks them."),
                   " class='alarm'");
  } else if (checked > 0) {
    out << element("p",
                   join("The bits were right in ", checked, " of ", checked, " checked results."));
  }
  out << "</div>\n";
}

void write_summary(std::ostream& out, const std::vector<Section>& sections) {
  out << "<dl>\n";
  for (const Section& section : sections) {
    out << "<dt><a href='#" << section.name << "'>" << section.title << "</a></dt><dd>";
    for (const Figure& figure : section.figures) {
      if (&figure == section.figures.data() || section.are_figures_alike)
        write_findings(out, figure);
    }
    out << "</dd>\n";
  }
  out << "</dl>\n";
}

void write_section(std::ostream& out, const Section& section) {
  out << "<section id='" << section.name << "'>" << element("h2", section.title)
      << element("p", section.why, " class='why'") << "\n<div class='cards'>\n";
  for (const Figure& figure : section.figures) write_figure(out, figure);
  out << "</div></section>\n";
}

void write_table(std::ostream& out, const Survey& survey) {
  out << "<section id='rows'><h2>All measurements</h2><details><summary>Show the table</summary>"
         "<div class='scroll'><table>\n<tr>";
  for (const char* heading :
       {"Processor", "Library", "Experiment", "Operation", "Variant", "Type", "Shape", "Bits",
        "Threads", "Time", "Spread", "GB/s", "GFLOP/s", "With transfers"}) {
    out << element("th", heading);
  }
  out << "</tr>\n";
  for (const Processor& on : survey.processors()) {
    for (const Row* row : on.rows) {
      const std::vector<std::string> cells{
          on.name,
          row->library,
          row->experiment,
          row->op,
          row->variant + (row->parameter ? " " + count_text(*row->parameter) : ""),
          row->type,
          row->shape.empty() ? "" : shape_text(row->shape),
          row->same_bits ? (*row->same_bits ? "right" : "WRONG") : "",
          row->threads && !on.is_gpu() ? std::to_string(*row->threads) : "",
          duration_text(row->seconds),
          value_text(100 * row->spread, {"", "%"}),
          amount_text(row->gbytes_per_s),
          amount_text(row->gflops_per_s),
          row->seconds_with_transfers ? duration_text(*row->seconds_with_transfers) : ""};
      out << "<tr>";
      for (const std::string& cell : cells) out << element("td", cell);
      out << "</tr>\n";
    }
  }
  out << "</table></div></details></section>\n";
}

}  // namespace

std::string page_text(const std::vector<Run>& runs) {
  const Survey survey(runs);
  const std::vector<Section> sections = sections_of(survey);
  std::ostringstream out;
  start_page(out, "yoke report", "Multicore and manycore");
  out << "<p class='why'>Measured by yoke. Times are medians on random data. Point at a mark to see its value.</p>\n"
      << "<section id='summary'><h2>Summary</h2><div class='cards'>\n";
  for (const Run& run : runs) write_machine(out, run, survey);
  out << "</div>\n";
  write_summary(out, sections);
  out << "</section>\n";
  for (const Section& section : sections) write_section(out, section);
  write_table(out, survey);
  out << "</body>\n</html>\n";
  return out.str();
}

}  // namespace yoke::bench
