#include <cstring>
#include <limits>
#include <utility>

#include "kernels.hpp"
#include "launch.hpp"
#include "stream.hpp"
#include "trap.hpp"
#include "yoke/backends/gpu_pools.hpp"
#include "yoke/backends/gpu_rules.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/faults.hpp"
#include "yoke/sim/backend.hpp"
#include "yoke/sim/shuffle.hpp"

namespace yoke::detail::sim {
namespace {

std::shared_ptr<Gpu> make_gpu(SimOptions options) {
  constexpr int numbers = std::numeric_limits<std::int16_t>::max() - Location::first_pretend_device;
  static std::atomic<unsigned> made{0};
  if (options.memory_bytes == 0) options.memory_bytes = host_memory_bytes() / 2;
  auto gpu = std::make_shared<Gpu>();
  gpu->options = std::move(options);
  gpu->number = static_cast<std::int16_t>(Location::first_pretend_device + made++ % numbers);
  return gpu;
}

struct Device {
  explicit Device(const SimOptions& options)
      : gpu(make_gpu(options)),
        pools(gpu->number, gpu->options.memory_bytes,
              [&](MemorySpace space) { return make_allocator(gpu, space); }) {}

  std::shared_ptr<Gpu> gpu;
  GpuPools pools;
};

class Queue final : public Backend {
 public:
  explicit Queue(std::shared_ptr<Device> device)
      : Backend(BackendKind::sim, "sim", kernel_table()),
        device_(std::move(device)),
        stream_(std::make_shared<Stream>(device_->gpu)) {}

  ~Queue() override { stream_->run_all(); }

  Gpu& gpu() const { return stream_->gpu(); }

  void push(std::shared_ptr<Work> work, const char* label, Wait wait) {
    const auto lock = lock_all();
    stream_->check_usable(label);
    Launch launch(gpu(), fault_report_, std::move(work), label,
                  mixed_seed(gpu().options.seed, launches_++));
    stream_->push([launch = std::move(launch)] { launch.run(); });
    if (wait == Wait::yes) finish(label);
  }

  std::shared_ptr<Backend> new_queue() const override { return std::make_shared<Queue>(device_); }
  void fence() override { finish("fence"); }
  FaultReport* fault_report() const override { return &fault_report_; }
  std::shared_ptr<Marker> mark(Timed timed) override { return stream_->mark(timed); }
  void wait_for(const Marker& marker) override { stream_->wait_for(marker); }

  Pool& pool(MemorySpace space) override { return device_->pools[space]; }

  const char* note_allocation(void* data, const char* label) override {
    const auto lock = lock_all();
    const std::shared_ptr<Block> block = block_at(data);
    if (block == nullptr) return nullptr;
    if (++gpu().allocations == gpu().options.failing_allocation) return "this failure was injected";
    set_trap();
    block->label = label;
    block->owned = true;
    const auto spoil = [block] {
      const Loans loans;
      lend(block);
      poison(block->data, block->bytes);
    };
    // The pool lets a queue have a block on which it still has work.
    block->queued_frees > 0 ? stream_->push(spoil) : spoil();
    return nullptr;
  }

  void note_free(void* data) override {
    const auto lock = lock_all();
    const std::shared_ptr<Block> block = block_at(data);
    if (block == nullptr) return;
    block->owned = false;
    block->protect();
    ++block->queued_frees;
    stream_->push([block] {
      --block->queued_frees;
      block->lent = false;
      block->protect();
    });
  }

  void zero(void* data, std::size_t bytes, MemorySpace space) override {
    auto clear = [data, bytes](const Turn&) { std::memset(data, 0, bytes); };
    if (space != MemorySpace::device) return clear({});
    push(std::make_shared<WorkOf<decltype(clear)>>(clear), "Array", Wait::no);
  }

  const char* obstacle(const void* data, Location location, Use use) const override {
    if (location.space == MemorySpace::host) return host_obstacle(use);
    const auto lock = lock_all();
    const std::shared_ptr<Block> block = block_at(data);
    if (block == nullptr) {
      return "says its view, but sim does not know the address; wrap it as host memory";
    }
    if (!block->owned) return "but it was freed; keep the Array alive while its views are in use";
    return block->serves(gpu()) ? nullptr : other_gpu_obstacle;
  }

 private:
  void finish(const char* operation) {
    stream_->run_all();
    stream_->check_usable(operation);
    throw_fault();
  }

  std::shared_ptr<Device> device_;
  std::shared_ptr<Stream> stream_;
  std::uint64_t launches_ = 0;
  mutable FaultReport fault_report_{};
};

class RecordedWork final : public Task {
 public:
  RecordedWork(std::shared_ptr<Work> work, const char* label)
      : work_(std::move(work)), label_(label) {}

  void run(Backend& queue) const override {
    static_cast<Queue&>(queue).push(work_, label_.c_str(), Wait::no);
  }

 private:
  std::shared_ptr<Work> work_;
  std::string label_;
};

}  // namespace

void enqueue(Backend& queue, std::unique_ptr<Work> work, Wait wait) {
  if (queue.tape() != nullptr) {
    return queue.defer(std::make_unique<RecordedWork>(std::move(work), Activity::current()));
  }
  static_cast<Queue&>(queue).push(std::move(work), Activity::current(), wait);
}

void check_scratch(const Backend& queue, std::size_t bytes) {
  check_scratch_limit(queue, bytes, static_cast<const Queue&>(queue).gpu().options.scratch_bytes);
}

std::shared_ptr<Backend> make_backend() {
  struct Shared {
    SimOptions options;
    std::shared_ptr<Device> device;
  };
  Shared& shared = once([] { return Shared(); });
  const SimOptions options = options_from_environment();
  const auto lock = lock_all();
  if (shared.device == nullptr || options != shared.options) {
    shared = {options, std::make_shared<Device>(options)};
  }
  return std::make_shared<Queue>(shared.device);
}

std::shared_ptr<Backend> make_backend(const SimOptions& options) {
  return std::make_shared<Queue>(std::make_shared<Device>(options));
}

}  // namespace yoke::detail::sim
