#include "page.hpp"

#include <sstream>

#include "chart.hpp"
#include "sections.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::join;

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>yoke report</title>
<style>
body { margin: 0 auto; padding: 1rem; max-width: 66rem; font: 16px/1.45 system-ui, sans-serif;
       color: #1c1c1c; background: #fff; overflow-wrap: anywhere; }
h1 { margin: 0.3rem 0; }
h2 { margin: 2rem 0 0.4rem; padding-top: 0.8rem; border-top: 1px solid #ccc; }
h3 { margin: 0 0 0.3rem; font-size: 1rem; }
p { margin: 0.3rem 0; }
a { color: #005a8e; }
.why { color: #4a4a4a; }
.alarm { padding: 0.5rem; border: 2px solid #d55e00; font-weight: bold; }
.cards { display: grid; gap: 1rem; margin-top: 1rem; align-items: start;
         grid-template-columns: repeat(auto-fill, minmax(min(23rem, 100%), 1fr)); }
.card { margin: 0; padding: 0.7rem; border: 1px solid #ddd; border-radius: 6px; font-size: 0.92rem; }
dl { display: grid; grid-template-columns: 9rem 1fr; gap: 0.4rem 1rem; }
dt { font-weight: bold; }
dd { margin: 0; }
dd p { margin: 0 0 0.25rem; }
@media (max-width: 40rem) { dl { display: block; } dd { margin-bottom: 0.7rem; } }
.legend { display: flex; flex-wrap: wrap; gap: 0 0.9rem; margin: 0 0 0.4rem; padding: 0; list-style: none; }
.key { width: 30px; height: 12px; margin-right: 0.3rem; }
.chart { display: block; width: 100%; font-size: 12px; }
.grid { stroke: #e4e4e4; }
.axis { stroke: #777; }
.line { fill: none; stroke-width: 2; }
.stem { fill: none; stroke-width: 1.5; }
.shape { stroke-width: 1.4; }
.tick, .note { fill: #4a4a4a; }
.name, .readout { font-weight: bold; }
.category, .note { paint-order: stroke; stroke: #fff; stroke-width: 3; }
.middle { text-anchor: middle; }
.end { text-anchor: end; }
.target { fill: transparent; }
.readout { display: none; pointer-events: none; }
.mark { outline: none; }
.mark:hover .readout, .chart:not(:hover) .mark:focus .readout { display: block; }
.mark:hover .target { fill: #0002; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 0.85rem; white-space: nowrap; }
th, td { padding: 0.15rem 0.6rem; border-bottom: 1px solid #e4e4e4; text-align: left; }
th:nth-child(n + 9), td:nth-child(n + 9) { text-align: right; }
</style>
</head>
<body>
<h1>Multicore and manycore</h1>
)";

std::string element(const char* tag, std::string_view text, std::string_view attributes = "") {
  return join("<", tag, attributes, ">", escaped(text), "</", tag, ">");
}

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

void write_findings(std::ostream& out, const Figure& figure) {
  for (const std::string& finding : figure.findings) out << element("p", finding);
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
  for (const Figure& figure : section.figures) {
    out << "<figure class='card'>" << element("h3", figure.title) << "<ul class='legend'>";
    for (const Series& series : figure.series) {
      out << "<li>" << key_svg(series) << escaped(series.name) << "</li>";
    }
    out << "</ul>\n" << chart_svg(figure) << "\n<figcaption>";
    write_findings(out, figure);
    out << "</figcaption></figure>\n";
  }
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
  out << head
      << "<p class='why'>Measured by yoke. Times are medians on random data. Point at a mark to see its value.</p>\n"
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
