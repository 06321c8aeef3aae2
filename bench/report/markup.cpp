#include "markup.hpp"

#include <ostream>

#include "chart.hpp"
#include "words.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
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
)";

}  // namespace

std::string element(const char* tag, std::string_view text, std::string_view attributes) {
  return detail::join("<", tag, attributes, ">", escaped(text), "</", tag, ">");
}

void start_page(std::ostream& out, std::string_view title, std::string_view heading) {
  out << head << element("title", title) << "\n</head>\n<body>\n" << element("h1", heading) << '\n';
}

void write_findings(std::ostream& out, const Figure& figure) {
  for (const std::string& finding : figure.findings) out << element("p", finding);
}

void write_figure(std::ostream& out, const Figure& figure) {
  out << "<figure class='card'>" << element("h3", figure.title) << "<ul class='legend'>";
  for (const Series& series : figure.series) {
    out << "<li>" << key_svg(series) << escaped(series.name) << "</li>";
  }
  out << "</ul>\n" << chart_svg(figure) << "\n<figcaption>";
  write_findings(out, figure);
  out << "</figcaption></figure>\n";
}

}  // namespace yoke::bench
