#pragma once

// The kernel table's entries that every instruction set shares.

#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail::cpu::common {

void execute(Backend& backend, const SortJob& job);
template <class T>
void execute(Backend& backend, const ExactSumJob<T>& job);

}  // namespace yoke::detail::cpu::common
