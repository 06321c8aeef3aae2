#pragma once

#include <memory>
#include <string>
#include <vector>

#include "memory.hpp"
#include "yoke/sim/work.hpp"

namespace yoke::detail::sim {

/// Queued work. From its making to its run, the host is shut out of the blocks that it may use.
/// Everything here needs `lock_all`.
class Launch {
 public:
  Launch(Gpu& gpu, FaultReport& faults, std::shared_ptr<Work> work, std::string label,
         std::uint64_t seed);

  /// Runs the work, unless the GPU is broken. Any exception but a failed YOKE_ASSERT breaks the
  /// GPU.
  void run() const;

  /// The launch that is running, or null.
  static const Launch* running();

  const Gpu& gpu() const { return *gpu_; }
  const std::string& label() const { return label_; }
  bool holds_host_view() const { return holds_host_view_; }

 private:
  void search_arguments();
  void run_work() const;

  Gpu* gpu_;
  FaultReport* faults_;
  std::shared_ptr<Work> work_;
  std::string label_;
  std::uint64_t seed_;
  std::vector<std::shared_ptr<Block>> blocks_;
  bool holds_host_view_ = false;
};

}  // namespace yoke::detail::sim
