#include "yoke/cuda/queue.hpp"

#include <atomic>
#include <chrono>
#include <cstring>

#include "device.hpp"
#include "kernels.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::cuda {
namespace {

constexpr std::size_t ticket_bytes = ReductionScratch::ticket_count * sizeof(unsigned);
constexpr std::size_t scratch_bytes = ticket_bytes + ReductionScratch::value_bytes;
constexpr std::size_t mailbox_bytes = Mailbox::capacity + sizeof(unsigned);

constexpr KernelTable table{
    copy,
    memory_probe,
    {elementwise<float>, reduce<float>, gemv<float>, gemm<float>, arithmetic_probe<float>},
    {elementwise<double>, reduce<double>, gemv<double>, gemm<double>, arithmetic_probe<double>}};

class EventMarker final : public Marker {
 public:
  explicit EventMarker(const Queue& queue) {
    const DeviceScope scope(queue.ordinal());
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "event");
    const cudaError_t status = cudaEventRecord(event_, queue.stream());
    if (status != cudaSuccess) cudaEventDestroy(event_);
    check(status, "event");
  }
  EventMarker(const EventMarker&) = delete;
  EventMarker& operator=(const EventMarker&) = delete;
  ~EventMarker() override { worked(cudaEventDestroy(event_)); }

  bool passed() const noexcept override { return cudaEventQuery(event_) != cudaErrorNotReady; }
  void wait() const noexcept override { worked(cudaEventSynchronize(event_)); }
  cudaEvent_t event() const { return event_; }

 private:
  cudaEvent_t event_ = nullptr;
};

/// Only Hopper's FP64 instruction is known to round as a chain of fused multiply-adds.
bool wants_tensor_cores(const GpuInfo& gpu) {
  const std::string_view choice = environment("YOKE_CUDA_KERNELS");
  if (!choice.empty() && choice != "best" && choice != "portable") {
    fail("cuda: YOKE_CUDA_KERNELS is \"", choice, "\"; use best or portable");
  }
  return gpu.major == 9 && choice != "portable";
}

std::byte* take(Pool& pool, std::size_t bytes, const Backend& queue) {
  void* data = pool.acquire(bytes, queue.id());
  if (data == nullptr) fail(queue.name(), ": out of memory for a new queue; ", pool.supply());
  return static_cast<std::byte*>(data);
}

}  // namespace

Queue::Queue(Device& device, std::optional<CUstream_st*> adopted)
    : Backend(BackendKind::cuda, "cuda:" + std::to_string(device.info.device), table),
      device_(device),
      ordinal_(device.info.device),
      double_tensor_cores_(wants_tensor_cores(device.info)),
      stream_(adopted.value_or(nullptr)) {
  const DeviceScope scope(ordinal_);
  if (!adopted) check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "cuda");
  owns_stream_ = !adopted;
  try {
    scratch_ = take(device.device_pool, scratch_bytes, *this);
    mailbox_ = take(device.pinned_pool, mailbox_bytes, *this);
    std::memset(mailbox_, 0, mailbox_bytes);
    check(cudaMemsetAsync(scratch_, 0, ticket_bytes, stream_), "cuda");
  } catch (const Error&) {
    release();
    throw;
  }
}

Queue::~Queue() { release(); }

void Queue::release() noexcept {
  const DeviceScope scope(ordinal_);
  worked(cudaStreamSynchronize(stream_));
  if (scratch_ != nullptr) device_.device_pool.release(scratch_, scratch_bytes, {});
  if (mailbox_ != nullptr) device_.pinned_pool.release(mailbox_, mailbox_bytes, {});
  if (owns_stream_) worked(cudaStreamDestroy(stream_));
}

int Queue::multiprocessors() const { return device_.info.multiprocessors; }

ReductionScratch Queue::reduction_scratch() const {
  return {reinterpret_cast<unsigned*>(scratch_), scratch_ + ticket_bytes};
}

void Queue::receive(const char* operation, void* value, std::size_t bytes,
                    FunctionRef<void(Mailbox)> launch) {
  using Clock = std::chrono::steady_clock;
  // A kernel that fails never sets the flag, so after this long the driver does the waiting.
  constexpr std::chrono::milliseconds patience{2};

  const std::lock_guard lock(mailbox_mutex_);
  auto* flag = reinterpret_cast<unsigned*>(mailbox_ + Mailbox::capacity);
  launch({mailbox_, flag, ++stamp_});
  const auto deadline = Clock::now() + patience;
  while (std::atomic_ref(*flag).load(std::memory_order_acquire) != stamp_) {
    if (Clock::now() > deadline) {
      const DeviceScope scope(ordinal_);
      check(cudaStreamSynchronize(stream_), operation);
      break;
    }
  }
  std::memcpy(value, mailbox_, bytes);
}

std::shared_ptr<Backend> Queue::new_queue() const {
  return std::make_shared<Queue>(device_, std::nullopt);
}

void Queue::fence() {
  const DeviceScope scope(ordinal_);
  check(cudaStreamSynchronize(stream_), "fence");
}

std::shared_ptr<Marker> Queue::mark() { return std::make_shared<EventMarker>(*this); }

void Queue::wait_for(Backend& other) {
  if (other.kind() != BackendKind::cuda) return other.fence();
  const EventMarker marker(queue_of(other));
  const DeviceScope scope(ordinal_);
  check(cudaStreamWaitEvent(stream_, marker.event()), "wait_for");
}

Pool& Queue::pool(MemorySpace space) {
  switch (space) {
    case MemorySpace::device: return device_.device_pool;
    case MemorySpace::pinned: return device_.pinned_pool;
    case MemorySpace::unified: return device_.unified_pool;
    default: return host_pool();
  }
}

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
  if (location.space == MemorySpace::host) {
    if (use == Use::copy) return nullptr;
    return "which a GPU kernel cannot reach; copy it into a device, pinned or unified Array first";
  }
  int owner = location.device;
  if (owner == Location::unknown_device) {
    // A wrong word about foreign memory would otherwise break the GPU for the whole process.
    cudaPointerAttributes attributes{};
    if (!worked(cudaPointerGetAttributes(&attributes, data)) ||
        attributes.type == cudaMemoryTypeUnregistered) {
      return "says its view, but CUDA does not know the address; wrap it as host memory";
    }
    owner = attributes.type == cudaMemoryTypeDevice ? attributes.device : ordinal_;
  }
  if (location.space == MemorySpace::device && owner != ordinal_) {
    return "but on another GPU; copy it across through a pinned Array";
  }
  return nullptr;
}

std::shared_ptr<Backend> make_backend(std::optional<int> device) {
  return std::make_shared<Queue>(open_device(device), std::nullopt);
}

std::shared_ptr<Backend> adopt(CUstream_st* stream) {
  return std::make_shared<Queue>(open_device(std::nullopt), stream);
}

CUstream_st* stream_of(Backend& backend) { return queue_of(backend).stream(); }

}  // namespace yoke::detail::cuda
