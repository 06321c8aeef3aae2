#include "yoke/core/block.hpp"

#include <algorithm>
#include <utility>

#include "yoke/core/message.hpp"
#include "yoke/core/pool.hpp"

namespace yoke::detail {

Block::Block(Backend& queue, std::size_t bytes, MemorySpace space, const char* owner,
             const char* label)
    : bytes_(bytes), pool_(&queue.pool(space)), queue_(queue.shared_from_this()) {
  location_ = pool_->location();
  if (bytes == 0) return;
  data_ = pool_->acquire(bytes, queue.id());
  if (data_ == nullptr) {
    fail(owner, *label != 0 ? join(" \"", label, "\"") : "", ": out of memory: cannot allocate ",
         bytes_text(bytes), " of ", to_string(location_.space), " memory on ", queue.name(), "; ",
         pool_->supply(), ". Free other arrays or use a smaller size");
  }
}

Block& Block::operator=(Block&& other) noexcept {
  Block(std::move(other)).swap(*this);
  return *this;
}

Block::~Block() {
  if (data_ == nullptr) return;
  try {
    std::vector<PendingUse> uses;
    const auto note_use = [&](Backend& queue) {
      if (auto marker = queue.mark()) uses.push_back({queue.id(), std::move(marker)});
    };
    // Work on pageable memory is over when its call returns.
    if (location_.space != MemorySpace::host) {
      note_use(*queue_);
      for (const auto& queue : other_queues_) note_use(*queue);
    }
    pool_->release(data_, bytes_, std::move(uses));
  } catch (const std::exception&) {
    // A queue that cannot be marked is broken, or the process is ending. The block is then never
    // reused, and a broken queue reports itself at its next call.
  }
}

void Block::used_on(Backend& queue) {
  auto shared = queue.shared_from_this();
  if (shared != queue_ && std::count(other_queues_.begin(), other_queues_.end(), shared) == 0) {
    other_queues_.push_back(std::move(shared));
  }
}

void Block::swap(Block& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  std::swap(location_, other.location_);
  std::swap(pool_, other.pool_);
  queue_.swap(other.queue_);
  other_queues_.swap(other.other_queues_);
}

}  // namespace yoke::detail
