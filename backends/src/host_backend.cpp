#include "yoke/backends/host_backend.hpp"

#include <chrono>
#include <cstring>
#include <utility>

#include "yoke/backends/kernel_table.hpp"
#include "yoke/core/pool.hpp"

namespace yoke::detail {
namespace {

class ClockMarker final : public Marker {
 public:
  bool passed() const noexcept override { return true; }
  void wait() const override {}

  double seconds_since(const Marker& earlier) const override {
    const auto* start = dynamic_cast<const ClockMarker*>(&earlier);
    if (start == nullptr) refuse_other_clock();
    return std::chrono::duration<double>(time_ - start->time_).count();
  }

 private:
  std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

}  // namespace

HostBackend::HostBackend(BackendKind kind, std::string name, const KernelTable& kernels,
                         int threads, LoopTarget target)
    : Backend(kind, std::move(name), kernels), threads_(threads), target_(target) {}

std::shared_ptr<Backend> HostBackend::new_queue() const {
  return std::make_shared<HostBackend>(kind(), name(), kernels(), threads_, target_);
}

std::shared_ptr<Marker> HostBackend::mark(Timed) { return std::make_shared<ClockMarker>(); }

Pool& HostBackend::pool(MemorySpace) { return host_pool(); }

void HostBackend::zero(void* data, std::size_t bytes, MemorySpace) {
  // The fill kernel shares the block out as later loops will, so each page is first touched by the
  // thread that uses it, and lands on that thread's NUMA node.
  auto* floats = static_cast<float*>(data);
  const std::size_t count = bytes / sizeof(float);
  if (count > 0) {
    kernels().run(*this, ElementwiseJob<float>{Formula::fill,
                                               true,
                                               {},
                                               {},
                                               floats,
                                               floats,
                                               floats,
                                               LoopNest<3>::line(static_cast<Index>(count))});
  }
  std::memset(floats + count, 0, bytes % sizeof(float));
}

const char* HostBackend::obstacle(const void*, Location location, Use) const {
  if (location.space != MemorySpace::device) return nullptr;
  return "which the CPU cannot reach; copy it to host memory with the space that made it";
}

}  // namespace yoke::detail
