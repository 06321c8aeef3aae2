#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "yoke/core/backend.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke::detail {

/// The source of one kind of memory.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// Null when there is not enough memory. The block is aligned to at least 64 bytes.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void deallocate(void* data, std::size_t bytes) noexcept = 0;

  /// How much there is, for the out-of-memory error: "the GPU has 2 GiB free".
  virtual std::string supply() = 0;

  /// A further limit on the cache, given the most bytes that were ever in use at once. It is asked
  /// after each `allocate`.
  virtual std::size_t most_cached(std::size_t /*peak_bytes*/) { return SIZE_MAX; }
};

/// A queue that may still be using a freed block, and the point at which it stops.
struct PendingUse {
  std::uint64_t queue;
  std::shared_ptr<Marker> done;
};

/// Keeps freed blocks of one kind of memory for reuse. Any thread may call it.
class Pool {
 public:
  /// Beyond `cache_limit` cached bytes, the blocks freed longest ago go back to the allocator.
  Pool(std::unique_ptr<Allocator> allocator, Location location, std::size_t cache_limit);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  /// A block that work on `queue` may use. Null if there is none even with the cache given back.
  void* acquire(std::size_t bytes, std::uint64_t queue);

  /// Takes a block back. It is reused only when no entry of `uses` can still touch it.
  void release(void* data, std::size_t bytes, std::vector<PendingUse> uses);

  /// Gives every cached block back to the allocator, waiting for the queues that use them.
  void trim();

  Location location() const { return location_; }
  std::string supply() const { return allocator_->supply(); }

 private:
  struct Cached {
    void* data;
    std::size_t bytes;
    std::vector<PendingUse> uses;
  };
  using Cache = std::list<Cached>;

  void* take_cached(std::size_t bytes, std::uint64_t queue);
  void* take_new(std::size_t bytes);
  void count_use(std::size_t bytes);
  void move_out(Cache::iterator block, Cache& destination);

  std::unique_ptr<Allocator> allocator_;
  Location location_;
  std::size_t cache_limit_;

  ForkSafe<> mutex_;
  Cache cache_;  // Oldest first.
  std::multimap<std::size_t, Cache::iterator> by_size_;
  std::size_t cached_bytes_ = 0;
  std::size_t most_cached_ = 0;
  std::size_t used_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

/// The process's pool of ordinary memory. Like every pool, it is never destroyed, so that a global
/// Array can outlive `main`.
Pool& host_pool();

/// The machine's RAM in bytes, or its cgroup's limit if that is less.
std::size_t host_memory_bytes();

}  // namespace yoke::detail
