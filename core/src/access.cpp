#include "yoke/core/access.hpp"

#include "yoke/core/activity.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {

thread_local constinit MemorySpace unreachable_space = MemorySpace::device;

std::string describe_access(const char* kernel, const Access& access) {
  std::string index;
  for (int d = 0; d < access.rank; ++d) index += join(d > 0 ? ", " : "", access.subscripts[d]);
  const std::string shape = shape_text(access.extents, access.rank);
  const std::string what = access.rank == 0 ? "a view of a scalar"
                           : access.rank == 1
                               ? join("index ", index, " of a view with extent ", shape)
                               : join("index (", index, ") of a view with extents ", shape);
  const std::string used =
      join(kernel != nullptr ? join("kernel \"", kernel, "\"") : "host code", " used ", what);
  if (access.reachable) return used + "; each index must be from 0 to below its extent";
  return join(
      used, " in ", to_string(access.space), " memory, which ",
      access.space == MemorySpace::host
          ? "a GPU kernel cannot reach; copy it into a device, pinned or unified Array first"
          : "the CPU cannot reach; copy it to host memory first");
}

AccessError::AccessError(const Access& access)
    : Error(describe_access(Activity::any() ? Activity::current() : nullptr, access)),
      access_(access) {}

void throw_access_error(const Access& access) { throw AccessError(access); }

}  // namespace yoke::detail
