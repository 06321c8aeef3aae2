// What the Fortran module cannot say in Fortran: where an array's elements are, in which memory,
// and a conversion that ignores the caller's floating-point mode.

#include <ISO_Fortran_binding.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <new>

#include "yoke.h"
#include "yoke/core/float_mode.hpp"
#include "yoke/core/fork.hpp"

namespace {

struct Block {
  std::uintptr_t end;
  yoke_array* array;
};

/// What `yoke_allocate` has handed out, by first address. All other memory is the host's.
struct Registry {
  yoke::detail::ForkSafe<> mutex;
  std::map<std::uintptr_t, Block> blocks;
};

Registry& registry() {
  return yoke::detail::once([] { return Registry(); });
}

yoke_view owner_of(const void* data) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::lock_guard lock(registry().mutex);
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
    // gfortran gives x(5:2) an extent of -2. Its x(5:3) cannot be told from an assumed-size array.
    view.extents[d] = std::max<std::int64_t>(dimension.extent, 0);
    view.strides[d] = dimension.sm / element_bytes;
    // A component of a packed type can have such a stride. This address is refused as misaligned.
    if (dimension.sm % element_bytes != 0) {
      view.data = static_cast<char*>(array->base_addr) + dimension.sm;
    }
  }
  return view;
}

/// A conversion in Fortran would flush a subnormal, if the caller does.
float yoke_detail_fortran_narrow(double value) { return yoke::detail::nearest<float>(value); }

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
