#pragma once

// Small programs that work on a CPU and fail on a GPU. Each makes its mistake if `wrong` is set,
// and is otherwise its corrected twin.

#include <map>
#include <string_view>
#include <vector>

#include "yoke/yoke.hpp"

namespace gallery {

using yoke::Array;
using yoke::Index;
using yoke::MemorySpace;
using Exec = const yoke::ExecutionSpace&;

/// Returns whether its result is right.
using Program = bool (*)(Exec exec, bool wrong);
using Programs = std::map<std::string_view, Program>;

Programs memory_mistakes();
Programs order_mistakes();
Programs checked_mistakes();

}  // namespace gallery
