#pragma once

#include <cstdio>

#include "yoke/core/message.hpp"
#include "yoke/yoke.hpp"

namespace test {

/// 0 if YOKE_BACKEND and YOKE_ISA can be had here. For missing hardware, the code by which ctest
/// knows a skipped test, unless it is a GPU and YOKE_REQUIRE_GPU is 1.
inline int check_backend() {
  using yoke::detail::environment;
  constexpr int skipped = 77;
  try {
    yoke::select_space();
    return 0;
  } catch (const yoke::Error& error) {
    const std::string_view message = error.what();
    const bool skip =
        (message.starts_with("cuda: no GPU") && environment("YOKE_REQUIRE_GPU") != "1") ||
        message.find("which this CPU cannot run") != std::string_view::npos;
    std::printf("%s: %s\n", skip ? "skipped" : "failed", error.what());
    return skip ? skipped : 1;
  }
}

}  // namespace test
