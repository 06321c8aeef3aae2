#include "stage.hpp"

#include <algorithm>

namespace yoke::bench {

Stage::Stage(const ExecutionSpace& exec, MemorySpace memory)
    : exec_(exec),
      host_(exec.kind() == BackendKind::cpu ? exec : select_space("cpu")),
      memory_(memory) {}

Outputs Stage::run_once(const std::function<void()>& work) const {
  for (const Buffer& buffer : buffers_) {
    if (buffer.written) buffer.reset();
  }
  exec_.fence();  // A peer may not use the queue.
  work();
  Outputs outputs;
  for (const Buffer& buffer : buffers_) {
    if (buffer.written) outputs.push_back(fingerprint(buffer.worker, buffer.placed));
  }
  return outputs;
}

std::function<double()> Stage::keep_outputs() const {
  const auto kept = std::make_shared<std::vector<Array<std::byte>>>();
  for (const Buffer& buffer : buffers_) {
    kept->emplace_back(uninitialized, buffer.worker,
                       Extents<1>(buffer.written ? buffer.placed.size() : 0));
    if (buffer.written) copy(buffer.worker, buffer.placed, kept->back());
  }
  return [this, kept] {
    double worst = 0;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const Buffer& buffer = buffers_[i];
      if (!buffer.written) continue;
      worst = std::max(worst, buffer.difference(buffer.worker, buffer.placed, (*kept)[i].view()));
    }
    return worst;
  };
}

std::function<void()> Stage::with_transfers(const std::function<void()>& work) const {
  const auto copies = std::make_shared<std::vector<Array<std::byte>>>();
  for (const Buffer& buffer : buffers_) {
    copies->emplace_back(host_, buffer.placed.extents());
    if (buffer.read) copy(exec_, buffer.placed, copies->back());
  }
  // Unified memory moves when the host itself touches it.
  return [this, work, copies, mover = memory_ == MemorySpace::unified ? host_ : exec_] {
    exec_.fence();
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (buffers_[i].read) copy(mover, (*copies)[i], buffers_[i].placed);
    }
    work();
    exec_.fence();
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (buffers_[i].written) copy(mover, buffers_[i].placed, (*copies)[i]);
    }
  };
}

}  // namespace yoke::bench
