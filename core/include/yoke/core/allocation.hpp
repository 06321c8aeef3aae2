#pragma once

#include <cstddef>
#include <memory>

#include "yoke/core/backend.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke::detail {

/// Gives back the cached blocks of every memory space.
void trim_pools(Backend& queue);

class OtherQueues;

/// Owns pooled memory. It keeps its own queue alive, and the memory is reused only once all its
/// queues have passed the point at which the block was destroyed. One that is made or destroyed
/// while a recording is open lasts as long as that recording.
class Allocation {
 public:
  Allocation() = default;

  /// Uninitialised memory. When there is none, throws an error that names `owner` and `label`.
  Allocation(Backend& queue, std::size_t bytes, MemorySpace space, const char* owner,
             const char* label = "");

  /// The same, for workspace that ends with the call. It holds nothing when there is no memory.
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

  /// Null if it was never given one.
  const std::shared_ptr<Backend>& queue() const { return (owner_ ? *owner_ : *this).queue_; }

  /// Adds a queue that must pass the free. Several threads may call it at once.
  void used_on(Backend& queue);

 private:
  void swap(Allocation& other) noexcept;

  /// A queue whose open recording may use the block, or null.
  std::shared_ptr<Backend> recorder() const;

  /// Hands the block to a new owner, which it shares with the recording that a queue is making.
  void share_with(Backend& queue);

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  Location location_;
  Pool* pool_ = nullptr;
  std::shared_ptr<Backend> queue_;
  std::shared_ptr<OtherQueues> other_queues_;
  std::shared_ptr<Allocation> owner_;  // If set, only the data and the location are.
};

}  // namespace yoke::detail
