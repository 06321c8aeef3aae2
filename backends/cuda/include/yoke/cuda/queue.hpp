#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "yoke/core/access.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/backend.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/core/function_ref.hpp"
#include "yoke/cuda/backend.hpp"

struct CUctx_st;  // NOLINT(readability-identifier-naming): what a CUcontext points to.

namespace yoke::detail::cuda {

struct Device;
struct GemmEquipment;

/// Gives the thread a context on a GPU, and the caller's back afterwards. It touches no other GPU.
class DeviceScope {
 public:
  explicit DeviceScope(int device) noexcept;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  CUctx_st* outer_ = nullptr;
  bool restores_ = false;
};

/// Throws the error for a failed CUDA call. `code` is a cudaError_t, and `suspects` lists the
/// kernels that may have caused it.
[[noreturn]] void throw_error(int code, const char* operation, const std::string& suspects = {});

/// Device memory in which a reduction's blocks meet. One kernel uses it at a time, in stream order.
struct ReductionScratch {
  static constexpr std::size_t ticket_count = 256;
  static constexpr std::size_t value_bytes = std::size_t{512} << 10;

  unsigned* tickets;  ///< All 0 between kernels.
  void* values;
};

/// Device memory in which a scan's tiles meet. A scan takes several CUDA calls, so the lock keeps
/// another thread's scan from coming between them.
struct ScanScratch {
  static constexpr std::size_t bytes = std::size_t{2} << 20;

  std::byte* memory;
  std::unique_lock<ForkSafe<>> lock;
};

/// Pinned memory through which a kernel hands the host a value. Each word holds 4 bytes of it below
/// the stamp, so the words may arrive in any order. Polling for them is several microseconds
/// quicker than a fence.
struct Mailbox {
  static constexpr std::size_t capacity = 4096;

  std::uint64_t* words;
  unsigned stamp;
};

/// A CUDA stream.
class Queue final : public Backend {
 public:
  /// Makes a stream, unless one is given.
  Queue(Device& device, std::optional<CUstream_st*> adopted);
  ~Queue() override;

  CUstream_st* stream() const { return stream_; }
  int ordinal() const { return ordinal_; }
  int multiprocessors() const;

  const GemmEquipment& gemm_equipment() const { return *gemm_equipment_; }

  /// Device memory with which a GEMM's blocks signal to each other. All 0 between kernels.
  static constexpr std::size_t stream_k_flag_count = 4096;
  unsigned* stream_k_flags() const;

  /// Device memory in which the blocks of an exact sum meet. All 0 between kernels.
  static constexpr std::size_t long_sum_word_count = 256;
  unsigned long long* long_sum_words() const;

  ReductionScratch reduction_scratch() const;
  ScanScratch scan_scratch();

  /// Calls `launch`, which queues a kernel that posts `bytes` to the mailbox, and waits for them.
  void receive(void* value, std::size_t bytes, FunctionRef<void(Mailbox)> launch);

  /// Remembers the current activity's label, since a kernel's fault shows only at a later wait.
  void note_launch();

  /// Throws if a block cannot have this much shared memory beside the kernel's `own`. Returns the
  /// most that it could have.
  std::size_t check_shared_bytes(std::size_t bytes, std::size_t own) const;

  /// Where the current activity's checked kernel reports a bad access.
  AccessReport* access_report();

  /// Throws the error for a launch that failed. `architectures` are those of the kernel's file.
  [[noreturn]] void refuse_launch(int code, const char* architectures) const;

  std::shared_ptr<Backend> new_queue() const override;
  void fence() override;
  FaultReport* fault_report() const override;
  void throw_fault() const override;
  std::shared_ptr<Marker> mark(Timed timed) override;
  void wait_for(const Marker& marker) override;
  void prefetch(const void* data, std::size_t bytes, bool to_host) override;
  void as_current(FunctionRef<void()> work) const override;
  Pool& pool(MemorySpace space) override;
  void zero(void* data, std::size_t bytes, MemorySpace space) override;
  const char* obstacle(const void* data, Location location, Use use) const override;

 private:
  void capture(FunctionRef<void()> step) override;
  void synchronize(const char* operation);
  void release() noexcept;

  Device& device_;
  int ordinal_;
  std::unique_ptr<const GemmEquipment> gemm_equipment_;
  bool owns_stream_ = false;
  CUstream_st* stream_ = nullptr;
  std::byte* scratch_ = nullptr;
  ForkSafe<> scan_mutex_;

  ForkSafe<> mailbox_mutex_;
  std::byte* mailbox_ = nullptr;
  unsigned stamp_ = 0;

  // A ring of the labels launched since the last fence, cut to fit. Its words are atomic, through
  // std::atomic_ref. A lock would slow every launch, and a label garbled by a race is no harm.
  static constexpr std::size_t recent_count = 4;
  static constexpr std::size_t label_words = 8;
  std::uint64_t recent_[recent_count][label_words] = {};
  std::size_t launches_ = 0;
};

inline Queue& queue_of(Backend& backend) { return static_cast<Queue&>(backend); }

}  // namespace yoke::detail::cuda
