#pragma once

#include <iosfwd>

namespace yoke::bench {

/// Describes the CPU and each GPU, or says why there is none.
void print_info(std::ostream& out);

}  // namespace yoke::bench
