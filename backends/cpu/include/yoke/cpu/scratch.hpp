#pragma once

#include <cstddef>

#include "yoke/core/function_ref.hpp"

namespace yoke::detail::cpu {

/// Calls `work` with uninitialised memory, aligned to 64 bytes. It is on the stack if it is no more
/// than a GPU block could have.
void with_scratch(std::size_t bytes, FunctionRef<void(std::byte*)> work);

}  // namespace yoke::detail::cpu
