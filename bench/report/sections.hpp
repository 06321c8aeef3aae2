#pragma once

#include "survey.hpp"

namespace yoke::bench {

/// Every section that has something to show, with only the figures that do.
std::vector<Section> sections_of(const Survey& survey);

Section size_section(const Survey& survey);
Section threads_section(const Survey& survey);
Section launch_section(const Survey& survey);
Section coalescing_section(const Survey& survey);
Section divergence_section(const Survey& survey);
Section memory_section(const Survey& survey);
Section matmul_section(const Survey& survey);
Section roofline_section(const Survey& survey);

/// The rows of `yoke compare` and `yoke-peers`, and of experiments other than the `known` ones.
Section operations_section(const Survey& survey, const std::vector<std::string>& known);

}  // namespace yoke::bench
