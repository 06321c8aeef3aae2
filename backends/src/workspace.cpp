#include "yoke/backends/workspace.hpp"

#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

bool workspace_allowed() {
  const std::string_view choice = environment("YOKE_GEMM_WORKSPACE");
  if (!choice.empty() && choice != "pool" && choice != "none") {
    fail("gemm: YOKE_GEMM_WORKSPACE is \"", choice, "\"; use pool or none");
  }
  return choice != "none";
}

}  // namespace

Allocation gemm_workspace(Backend& backend, Index bytes) {
  static const bool allowed = workspace_allowed();
  if (!allowed) return {};
  return Allocation::attempt(backend, static_cast<std::size_t>(bytes), MemorySpace::device);
}

}  // namespace yoke::detail
