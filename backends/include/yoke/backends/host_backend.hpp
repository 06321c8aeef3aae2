#pragma once

#include <memory>
#include <string>

#include "yoke/core/backend.hpp"

namespace yoke::detail {

/// The instruction set for which a queue runs the clones of users' loops.
enum class LoopTarget : std::uint8_t { portable, avx2, avx512 };

/// The queue of `serial` and `cpu`: work is done when its call returns, and all memory is ordinary.
class HostBackend final : public Backend {
 public:
  HostBackend(BackendKind kind, std::string name, const KernelTable& kernels, int threads,
              LoopTarget target);

  LoopTarget loop_target() const { return target_; }

  int threads() const override { return threads_; }
  std::shared_ptr<Backend> new_queue() const override;
  void fence() override {}
  std::shared_ptr<Marker> mark(Timed timed) override;
  Pool& pool(MemorySpace space) override;
  void zero(void* data, std::size_t bytes, MemorySpace space) override;
  const char* obstacle(const void* data, Location location, Use use) const override;

 private:
  int threads_;
  LoopTarget target_;
};

}  // namespace yoke::detail
