#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "yoke/core/memory_space.hpp"

namespace yoke {

enum class BackendKind : std::uint8_t { serial, cpu, cuda };

/// "serial", "cpu" or "cuda".
const char* to_string(BackendKind kind);

namespace detail {

class Pool;
struct KernelTable;

/// A point in a queue.
class Marker {
 public:
  virtual ~Marker() = default;

  /// Whether the work before the point has ended, well or badly.
  virtual bool passed() const noexcept = 0;
  virtual void wait() const noexcept = 0;
};

/// What an operation does with an operand. A copy reaches more memory than a kernel does.
enum class Use : std::uint8_t { compute, copy };

/// One in-order queue on one processor. Several threads may call it at once.
class Backend : public std::enable_shared_from_this<Backend> {
 public:
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  BackendKind kind() const { return kind_; }
  const std::string& name() const { return name_; }
  const KernelTable& kernels() const { return *kernels_; }

  /// Unique in the process, unlike an address.
  std::uint64_t id() const { return id_; }

  /// The CPU threads that a kernel may use.
  virtual int threads() const { return 1; }

  /// Another queue on the same processor.
  virtual std::shared_ptr<Backend> new_queue() const = 0;

  /// Waits for all queued work, and throws if some of it failed.
  virtual void fence() = 0;

  /// The current end of the queue. Null if nothing can be pending.
  virtual std::shared_ptr<Marker> mark() = 0;

  /// Holds later work back until the work now queued on `other` has run.
  virtual void wait_for(Backend& other) { other.fence(); }

  virtual Pool& pool(MemorySpace space) = 0;

  /// Zeroes a fresh block. If the host can reach the block, it may do so on return.
  virtual void zero(void* data, std::size_t bytes, MemorySpace space) = 0;

  /// Null if the memory can be used. If not, the reason and the remedy, worded to follow
  /// "x is in device memory, ".
  virtual const char* obstacle(const void* data, Location location, Use use) const = 0;

 protected:
  Backend(BackendKind kind, std::string name, const KernelTable& kernels);

 private:
  BackendKind kind_;
  std::string name_;
  const KernelTable* kernels_;
  std::uint64_t id_;
};

}  // namespace detail
}  // namespace yoke
