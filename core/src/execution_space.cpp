#include "yoke/core/execution_space.hpp"

#include <utility>

#include "yoke/core/allocation.hpp"
#include "yoke/core/pool.hpp"

namespace yoke {

const char* to_string(MemorySpace space) {
  switch (space) {
    case MemorySpace::host: return "host";
    case MemorySpace::pinned: return "pinned";
    case MemorySpace::unified: return "unified";
    case MemorySpace::device: return "device";
  }
  return "unknown";
}

ExecutionSpace::ExecutionSpace(std::shared_ptr<detail::Backend> backend, std::string note)
    : backend_(std::move(backend)), note_(std::make_shared<const std::string>(std::move(note))) {}

MemorySpace ExecutionSpace::memory_space() const {
  return backend_->pool(MemorySpace::device).location().space;
}

const std::string& ExecutionSpace::selection_note() const { return *note_; }

void ExecutionSpace::fence() const {
  backend_->refuse_while_recording("fence", "waiting");
  backend_->fence();
}

Event ExecutionSpace::mark() const {
  backend_->refuse_while_recording("mark", "an event");
  return Event(backend_->mark(detail::Timed::yes), backend_);
}

void ExecutionSpace::wait_for(const ExecutionSpace& other) const {
  other.backend_->refuse_while_recording("wait_for", "ordering queues");
  wait_for(Event(other.backend_->mark(detail::Timed::no)));
}

void ExecutionSpace::wait_for(const Event& event) const {
  backend_->refuse_while_recording("wait_for", "ordering queues");
  backend_->wait_for(event.marker());
}

void ExecutionSpace::release_cached_memory() const { detail::trim_pools(*backend_); }

}  // namespace yoke
