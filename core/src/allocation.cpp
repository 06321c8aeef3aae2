#include "yoke/core/allocation.hpp"

#include <utility>

#include "other_queues.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/pool.hpp"

namespace yoke::detail {

void trim_pools(Backend& queue) {
  for (const MemorySpace space :
       {MemorySpace::host, MemorySpace::pinned, MemorySpace::unified, MemorySpace::device}) {
    queue.pool(space).trim();
  }
}

Allocation Allocation::attempt(Backend& queue, std::size_t bytes, MemorySpace space) {
  Allocation result;
  result.bytes_ = bytes;
  result.pool_ = &queue.pool(space);
  result.location_ = result.pool_->location();
  result.queue_ = queue.shared_from_this();
  if (bytes > 0) result.data_ = result.pool_->acquire(bytes, queue.id());
  return result;
}

Allocation::Allocation(Backend& queue, std::size_t bytes, MemorySpace space, const char* owner,
                       const char* label)
    : Allocation(attempt(queue, bytes, space)) {
  if (bytes == 0) return;
  if (empty()) {
    // The pools share their memory: device with unified, and pinned with host.
    trim_pools(queue);
    data_ = pool_->acquire(bytes, queue.id());
  }
  const char* refusal = empty() ? nullptr : queue.note_allocation(data_, label);
  if (empty() || refusal != nullptr) {
    fail<OutOfMemory>(owner, *label != 0 ? join(" \"", label, "\"") : "",
                      ": out of memory: cannot allocate ", bytes_text(bytes), " of ",
                      to_string(location_.space), " memory on ", queue.name(), "; ",
                      refusal != nullptr ? refusal : pool_->supply(),
                      ". Free other arrays or use a smaller size");
  }
  if (const std::shared_ptr<Backend> found = recorder()) share_with(*found);
}

Allocation& Allocation::operator=(Allocation&& other) noexcept {
  Allocation(std::move(other)).swap(*this);
  return *this;
}

Allocation::~Allocation() {
  if (data_ == nullptr || owner_ != nullptr) return;
  try {
    if (const std::shared_ptr<Backend> queue = recorder()) {
      share_with(*queue);
      return;
    }
    // Work on pageable memory is over when its call returns.
    std::vector<PendingUse> uses;
    if (location_.space != MemorySpace::host) {
      const auto end_use = [&](Backend& queue) {
        queue.note_free(data_);
        uses.push_back({queue.id(), queue.mark(Timed::no)});
      };
      end_use(*queue_);
      if (other_queues_ != nullptr) {
        other_queues_->for_each(
            end_use, [&](std::uint64_t id, const auto& end) { uses.push_back({id, end}); });
      }
    }
    pool_->release(data_, bytes_, std::move(uses));
  } catch (const std::exception&) {
    // A queue that cannot be marked is broken, or the process is ending. The block is then never
    // reused, and a broken queue reports itself at its next call.
  }
}

void Allocation::used_on(Backend& queue) {
  Allocation& block = owner_ != nullptr ? *owner_ : *this;
  if (&queue == block.queue_.get()) return;
  const std::lock_guard lock(once([] { return ForkSafe(); }));
  if (block.other_queues_ == nullptr) block.other_queues_ = std::make_shared<OtherQueues>();
  block.other_queues_->add(queue);
}

std::shared_ptr<Backend> Allocation::recorder() const {
  if (!anyone_records()) return nullptr;
  std::shared_ptr<Backend> found;
  const auto consider = [&](Backend& queue) {
    if (queue.tape() != nullptr) found = queue.shared_from_this();
  };
  if (Backend* queue = RecordingScope::current()) consider(*queue);
  if (other_queues_ != nullptr)
    other_queues_->for_each(consider, [](std::uint64_t, const auto&) {});
  consider(*queue_);
  return found;
}

void Allocation::share_with(Backend& queue) {
  used_on(queue);
  auto owner = std::make_shared<Allocation>();
  queue.tape()->kept.push_back(owner);
  owner->swap(*this);
  data_ = owner->data_;
  location_ = owner->location_;
  owner_ = std::move(owner);
}

void Allocation::swap(Allocation& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  std::swap(location_, other.location_);
  std::swap(pool_, other.pool_);
  queue_.swap(other.queue_);
  other_queues_.swap(other.other_queues_);
  owner_.swap(other.owner_);
}

}  // namespace yoke::detail
