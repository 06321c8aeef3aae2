#include "yoke/backends/workspace.hpp"

#include "yoke/core/fork.hpp"
#include "yoke/core/settings.hpp"

namespace yoke::detail {

Allocation gemm_workspace(Backend& backend, Index bytes) {
  const bool allowed =
      once([] { return chosen_word("gemm: ", "YOKE_GEMM_WORKSPACE", {"pool", "none"}) == "pool"; });
  if (!allowed) return {};
  return Allocation::attempt(backend, static_cast<std::size_t>(bytes), MemorySpace::device);
}

}  // namespace yoke::detail
