#include "sections.hpp"

namespace yoke::bench {

std::vector<Section> sections_of(const Survey& survey) {
  std::vector<Section> sections;
  std::vector<std::string> known;
  for (const auto make : {size_section, threads_section, launch_section, coalescing_section,
                          divergence_section, memory_section, matmul_section, roofline_section}) {
    known.push_back(sections.emplace_back(make(survey)).name);
  }
  sections.push_back(operations_section(survey, known));
  for (Section& section : sections) {
    std::erase_if(section.figures, [](const Figure& figure) { return figure.series.empty(); });
  }
  std::erase_if(sections, [](const Section& section) { return section.figures.empty(); });
  return sections;
}

}  // namespace yoke::bench
