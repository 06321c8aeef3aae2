#include "registry.hpp"

#include <map>
#include <mutex>
#include <new>

#include "yoke/core/fork.hpp"

namespace yoke::detail::fortran {
namespace {

struct Block {
  std::uintptr_t end;
  yoke_view view;
  yoke_array* array;  ///< Null for a loan.
};

struct Registry {
  ForkSafe<> mutex;
  std::map<std::uintptr_t, Block> blocks;  ///< By first address.
};

Registry& registry() {
  return once([] { return Registry(); });
}

std::uintptr_t address_of(const void* data) { return reinterpret_cast<std::uintptr_t>(data); }

void note_block(const yoke_view& view, std::int64_t bytes, yoke_array* array) {
  const std::lock_guard lock(registry().mutex);
  registry().blocks[address_of(view.data)] = {address_of(view.data) + bytes, view, array};
}

}  // namespace

yoke_view owner_of(const void* data) {
  const std::lock_guard lock(registry().mutex);
  const auto next = registry().blocks.upper_bound(address_of(data));
  const bool found =
      next != registry().blocks.begin() && address_of(data) < std::prev(next)->second.end;
  return found ? std::prev(next)->second.view : yoke_array_view(nullptr);
}

Loan::Loan(const yoke_view& vector, std::int64_t bytes) {
  if (bytes == 0 || owner_of(vector.data).data != nullptr) return;
  note_block(vector, bytes, nullptr);
  noted_ = vector.data;
}

Loan::~Loan() {
  if (noted_ == nullptr) return;
  const std::lock_guard lock(registry().mutex);
  registry().blocks.erase(address_of(noted_));
}

extern "C" {

/// Takes over an array of `bytes`, or frees it and returns false if there is no memory to note it.
bool yoke_detail_fortran_keep(yoke_array* array, std::int64_t bytes) {
  try {
    note_block(yoke_array_view(array), bytes, array);
    return true;
  } catch (const std::bad_alloc&) {
    yoke_array_free(array);
    return false;
  }
}

/// Frees the array that starts there. Returns whether there was one.
bool yoke_detail_fortran_release(const void* data) {
  std::unique_lock lock(registry().mutex);
  const auto entry = registry().blocks.find(address_of(data));
  if (entry == registry().blocks.end() || entry->second.array == nullptr) return false;
  yoke_array* const array = entry->second.array;
  registry().blocks.erase(entry);
  lock.unlock();
  yoke_array_free(array);
  return true;
}

}  // extern "C"
}  // namespace yoke::detail::fortran
