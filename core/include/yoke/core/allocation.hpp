#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "yoke/core/backend.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke::detail {

/// Gives back the cached blocks of every memory space.
void trim_pools(Backend& queue);

/// Owns pooled memory. It keeps its queues alive, and the memory is reused only once they have
/// all passed the point at which the block was destroyed.
class Allocation {
 public:
  Allocation() = default;

  /// Uninitialised memory. When there is none, throws an error that names `owner` and `label`.
  Allocation(Backend& queue, std::size_t bytes, MemorySpace space, const char* owner,
             const char* label = "");

  /// The same, but holds nothing when there is no memory.
  static Allocation attempt(Backend& queue, std::size_t bytes, MemorySpace space);

  Allocation(Allocation&& other) noexcept { swap(other); }
  Allocation& operator=(Allocation&& other) noexcept;
  ~Allocation();

  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }

  bool empty() const { return data_ == nullptr; }
  Location location() const { return location_; }

  /// Adds a queue that must pass the free.
  void used_on(Backend& queue);

 private:
  void swap(Allocation& other) noexcept;

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  Location location_;
  Pool* pool_ = nullptr;
  std::shared_ptr<Backend> queue_;
  std::vector<std::shared_ptr<Backend>> other_queues_;
};

}  // namespace yoke::detail
