#pragma once

#include <string>

namespace yoke::detail::sim {

/// Makes sim the first to see a page fault, if anything has taken that place since the last call.
/// Faults that are not sim's go on to the handler that it replaced. Needs `lock_all`.
void set_trap();

/// Prints the message, and aborts.
[[noreturn]] void stop(const std::string& message);

}  // namespace yoke::detail::sim
