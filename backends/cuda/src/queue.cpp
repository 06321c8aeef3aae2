#include "yoke/cuda/queue.hpp"

#include <atomic>
#include <chrono>
#include <cstring>
#include <sstream>
#include <utility>

#include "access_reports.hpp"
#include "device.hpp"
#include "gemm/equipment.hpp"
#include "kernels.hpp"
#include "marker.hpp"
#include "yoke/backends/gpu_rules.hpp"
#include "yoke/core/faults.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::cuda {
namespace {

constexpr std::size_t ticket_bytes =
    (ReductionScratch::ticket_count + Queue::stream_k_flag_count) * sizeof(unsigned);
constexpr std::size_t zeroed_bytes =
    ticket_bytes + Queue::long_sum_word_count * sizeof(std::uint64_t);
constexpr std::size_t reduction_bytes = zeroed_bytes + ReductionScratch::value_bytes;
constexpr std::size_t scratch_bytes = reduction_bytes + ScanScratch::bytes;
constexpr std::size_t mailbox_bytes = 2 * Mailbox::capacity;
constexpr std::size_t pinned_bytes = mailbox_bytes + sizeof(FaultReport);

constexpr KernelTable table =
    KernelTable::of([]<class Job>() -> JobKernel<Job> { return execute; }, &probes);

std::byte* take(Pool& pool, std::size_t bytes, const Backend& queue) {
  void* data = pool.acquire(bytes, queue.id());
  if (data == nullptr) {
    fail<OutOfMemory>(queue.name(), ": out of memory for a new queue; ", pool.supply());
  }
  return static_cast<std::byte*>(data);
}

}  // namespace

Queue::Queue(Device& device, std::optional<CUstream_st*> adopted)
    : Backend(BackendKind::cuda, "cuda:" + std::to_string(device.info.device), table),
      device_(device),
      ordinal_(device.info.device),
      gemm_equipment_(std::make_unique<GemmEquipment>(equip_for_gemm(device))),
      stream_(adopted.value_or(nullptr)) {
  const DeviceScope scope(ordinal_);
  if (!adopted) check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "cuda");
  owns_stream_ = !adopted;
  try {
    scratch_ = take(device.pools[MemorySpace::device], scratch_bytes, *this);
    mailbox_ = take(device.pools[MemorySpace::pinned], pinned_bytes, *this);
    std::memset(mailbox_, 0, pinned_bytes);
    check(cudaMemsetAsync(scratch_, 0, zeroed_bytes, stream_), "cuda");
  } catch (const Error&) {
    release();
    throw;
  }
}

Queue::~Queue() { release(); }

void Queue::release() noexcept {
  const DeviceScope scope(ordinal_);
  worked(cudaStreamSynchronize(stream_));
  if (scratch_ != nullptr) device_.pools[MemorySpace::device].release(scratch_, scratch_bytes, {});
  if (mailbox_ != nullptr) device_.pools[MemorySpace::pinned].release(mailbox_, pinned_bytes, {});
  if (owns_stream_) worked(cudaStreamDestroy(stream_));
}

int Queue::multiprocessors() const { return device_.info.multiprocessors; }

std::size_t Queue::check_shared_bytes(std::size_t bytes, std::size_t own) const {
  const std::size_t limit = device_.info.shared_bytes_per_block - own;
  check_scratch_limit(*this, bytes, limit);
  return limit;
}

AccessReport* Queue::access_report() {
  return report_for(Activity::current(), device_.pools[MemorySpace::pinned]);
}

void Queue::refuse_launch(int code, const char* architectures) const {
  if (code == cudaErrorNoKernelImageForDevice || code == cudaErrorInvalidDeviceFunction) {
    std::string built;
    std::istringstream list(architectures);  // Such as "750,900".
    for (int number = 0; list >> number; list.ignore())
      built += join(built.empty() ? "" : ", ", number / 10);
    refuse_architecture(join(Activity::current(), " on ", name()), device_.info,
                        "the kernel's file", built);
  }
  throw_error(code, Activity::current());
}

unsigned* Queue::stream_k_flags() const {
  return reduction_scratch().tickets + ReductionScratch::ticket_count;
}

ScanScratch Queue::scan_scratch() {
  return {scratch_ + reduction_bytes, std::unique_lock(scan_mutex_)};
}

ReductionScratch Queue::reduction_scratch() const {
  return {reinterpret_cast<unsigned*>(scratch_), scratch_ + zeroed_bytes};
}

unsigned long long* Queue::long_sum_words() const {
  return reinterpret_cast<unsigned long long*>(scratch_ + ticket_bytes);
}

FaultReport* Queue::fault_report() const {
  return reinterpret_cast<FaultReport*>(mailbox_ + mailbox_bytes);
}

void Queue::throw_fault() const {
  try {
    Backend::throw_fault();
  } catch (const Error&) {
    // Threads that left a reduction at a failed assertion may have left its tickets half taken.
    const DeviceScope scope(ordinal_);
    check(cudaMemsetAsync(scratch_, 0, zeroed_bytes, stream_), "cuda");
    throw;
  }
}

void Queue::receive(void* value, std::size_t bytes, FunctionRef<void(Mailbox)> launch) {
  using Clock = std::chrono::steady_clock;
  // A kernel that fails posts nothing, so after this long the driver does the waiting.
  constexpr std::chrono::milliseconds patience{2};

  const std::lock_guard lock(mailbox_mutex_);
  auto* words = reinterpret_cast<std::uint64_t*>(mailbox_);
  if (++stamp_ == 0) {  // No word may keep a stamp until its number comes round again.
    std::memset(mailbox_, 0, mailbox_bytes);
    stamp_ = 1;
  }
  launch({words, stamp_});
  // Such a GPU gives unified memory back to the host only when the driver has seen it idle.
  if (!device_.shares_unified_memory) synchronize(Activity::current());
  const auto deadline = Clock::now() + patience;
  for (std::size_t done = 0; done < bytes; done += sizeof(unsigned), ++words) {
    const auto read = [&] { return std::atomic_ref(*words).load(std::memory_order_acquire); };
    while (read() >> 32 != stamp_ && Clock::now() < deadline) {
    }
    if (read() >> 32 != stamp_) synchronize(Activity::current());
    const auto part = static_cast<unsigned>(read());
    std::memcpy(static_cast<std::byte*>(value) + done, &part, smaller(bytes - done, sizeof(part)));
  }
  throw_fault();
}

std::shared_ptr<Backend> Queue::new_queue() const {
  return std::make_shared<Queue>(device_, std::nullopt);
}

void Queue::note_launch() {
  const std::size_t number = std::atomic_ref(launches_).load(std::memory_order_relaxed);
  std::atomic_ref(launches_).store(number + 1, std::memory_order_relaxed);
  std::uint64_t label[label_words] = {};
  std::string_view(Activity::current()).copy(reinterpret_cast<char*>(label), sizeof(label) - 1);
  for (std::size_t i = 0; i < label_words; ++i) {
    std::atomic_ref(recent_[number % recent_count][i]).store(label[i], std::memory_order_relaxed);
  }
}

void Queue::synchronize(const char* operation) {
  const DeviceScope scope(ordinal_);
  const cudaError_t status = cudaStreamSynchronize(stream_);
  const std::size_t launches = std::atomic_ref(launches_).exchange(0);
  if (status == cudaSuccess) return throw_fault();
  std::string suspects;
  for (std::size_t number = launches - smaller(launches, recent_count); number < launches;
       ++number) {
    std::uint64_t label[label_words] = {};
    for (std::size_t i = 0; i < label_words; ++i) {
      label[i] = std::atomic_ref(recent_[number % recent_count][i]).load();
    }
    suspects += join(suspects.empty() ? "\"" : ", \"", reinterpret_cast<char*>(label), "\"");
  }
  throw_error(status, operation, suspects);
}

void Queue::fence() { synchronize("fence"); }

std::shared_ptr<Marker> Queue::mark(Timed timed) {
  return std::make_shared<EventMarker>(*this, timed);
}

void Queue::wait_for(const Marker& marker) {
  const auto* on_gpu = dynamic_cast<const EventMarker*>(&marker);
  if (on_gpu == nullptr) return marker.wait();
  const DeviceScope scope(ordinal_);
  check(cudaStreamWaitEvent(stream_, on_gpu->event()), "wait_for");
}

void Queue::prefetch(const void* data, std::size_t bytes, bool to_host) {
  // It is only a hint, so it is dropped where CUDA cannot take it.
  if (!device_.shares_unified_memory || tape() != nullptr) return;
  const DeviceScope scope(ordinal_);
#if CUDART_VERSION >= 13000
  const cudaMemLocation target{to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                               ordinal_};
  check(cudaMemPrefetchAsync(data, bytes, target, 0, stream_), "prefetch");
#else
  check(cudaMemPrefetchAsync(data, bytes, to_host ? cudaCpuDeviceId : ordinal_, stream_),
        "prefetch");
#endif
}

void Queue::as_current(FunctionRef<void()> work) const {
  const DeviceScope scope(ordinal_);
  work();
}

Pool& Queue::pool(MemorySpace space) { return device_.pools[space]; }

void Queue::zero(void* data, std::size_t bytes, MemorySpace space) {
  if (space == MemorySpace::host || space == MemorySpace::pinned) {
    std::memset(data, 0, bytes);
    return;
  }
  const DeviceScope scope(ordinal_);
  check(cudaMemsetAsync(data, 0, bytes, stream_), "Array");
  if (space == MemorySpace::unified) fence();
}

const char* Queue::obstacle(const void* data, Location location, Use use) const {
  if (location.space == MemorySpace::host) return host_obstacle(use);
  if (location.device >= Location::first_pretend_device)
    return "but sim's; copy it across through host memory";
  int owner = location.device;
  if (owner == Location::unknown_device) {
    // A wrong word about foreign memory would otherwise break the GPU for the whole process.
    const DeviceScope scope(ordinal_);
    cudaPointerAttributes attributes{};
    if (!worked(cudaPointerGetAttributes(&attributes, data)) ||
        attributes.type == cudaMemoryTypeUnregistered) {
      if (location.space == MemorySpace::unified && device_.reads_pageable_memory) return nullptr;
      return "says its view, but CUDA does not know the address; wrap it as host memory";
    }
    owner = attributes.type == cudaMemoryTypeDevice ? attributes.device : ordinal_;
  }
  return location.space == MemorySpace::device && owner != ordinal_ ? other_gpu_obstacle : nullptr;
}

std::shared_ptr<Backend> make_backend(std::optional<int> device) {
  return std::make_shared<Queue>(open_device(device), std::nullopt);
}

std::shared_ptr<Backend> adopt(CUstream_st* stream) {
  std::optional<int> ordinal;
#if CUDART_VERSION >= 12080
  // Any but a stream that was created belongs to the current device.
  const bool created =
      stream != nullptr && stream != cudaStreamLegacy && stream != cudaStreamPerThread;
  if (int owner = 0; created && worked(cudaStreamGetDevice(stream, &owner))) ordinal = owner;
#endif
  return std::make_shared<Queue>(open_device(ordinal), stream);
}

CUstream_st* stream_of(Backend& backend) { return queue_of(backend).stream(); }

int ordinal_of(Backend& backend) { return queue_of(backend).ordinal(); }

void hold_stream(Backend& backend, CUstream_st* stream) {
  const Queue& queue = queue_of(backend);
  if (stream == queue.stream()) return;
  const EventMarker end(queue, Timed::no);
  const DeviceScope scope(queue.ordinal());
  check(cudaStreamWaitEvent(stream, end.event()), "ordering another library's stream");
}

void wait_for_device(int ordinal) noexcept {
  const DeviceScope scope(ordinal);
  worked(cudaDeviceSynchronize());  // A queue reports a broken GPU at its next call.
}

}  // namespace yoke::detail::cuda
