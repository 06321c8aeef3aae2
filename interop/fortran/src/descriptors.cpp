// What the Fortran module cannot say in Fortran: where an array's elements are, and in which
// memory.

#include <ISO_Fortran_binding.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <new>
#include <shared_mutex>

#include "yoke.h"

namespace {

struct Block {
  std::uintptr_t end;
  yoke_array* array;
};

/// What `yoke_allocate` has handed out, by first address. All other memory is the host's.
struct Registry {
  std::shared_mutex mutex;
  std::map<std::uintptr_t, Block> blocks;
};

Registry& registry() {
  static Registry& only = *new Registry;  // Never destroyed, so that it serves exit handlers.
  return only;
}

yoke_view owner_of(const void* data) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::shared_lock lock(registry().mutex);
  const auto next = registry().blocks.upper_bound(address);
  if (next == registry().blocks.begin()) return yoke_array_view(nullptr);
  const auto& block = std::prev(next)->second;
  return yoke_array_view(address < block.end ? block.array : nullptr);
}

}  // namespace

extern "C" {

/// Its dimensions are in Fortran's order.
yoke_view yoke_detail_fortran_view(const CFI_cdesc_t* array, yoke_type type) {
  yoke_view view = owner_of(array->base_addr);
  view.data = array->base_addr;
  view.type = type;
  view.rank = static_cast<unsigned char>(array->rank);
  const auto element_bytes = static_cast<std::int64_t>(array->elem_len);
  for (int d = 0; d < std::min(view.rank, YOKE_MAX_RANK); ++d) {
    const CFI_dim_t& dimension = array->dim[d];
    view.extents[d] = dimension.extent;
    view.strides[d] = dimension.sm / element_bytes;
    // A component of a packed type can have such a stride. This address is refused as misaligned.
    if (dimension.sm % element_bytes != 0) {
      view.data = static_cast<char*>(array->base_addr) + dimension.sm;
    }
  }
  return view;
}

/// Takes over an array of `bytes`, or frees it and returns false if there is no memory to note it.
bool yoke_detail_fortran_keep(yoke_array* array, std::int64_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(yoke_array_view(array).data);
  try {
    const std::lock_guard lock(registry().mutex);
    registry().blocks[address] = {address + bytes, array};
    return true;
  } catch (const std::bad_alloc&) {
    yoke_array_free(array);
    return false;
  }
}

/// Frees the array that starts there. Returns whether there was one.
bool yoke_detail_fortran_release(const void* data) {
  std::unique_lock lock(registry().mutex);
  const auto entry = registry().blocks.extract(reinterpret_cast<std::uintptr_t>(data));
  lock.unlock();
  if (entry) yoke_array_free(entry.mapped().array);
  return !entry.empty();
}

}  // extern "C"
