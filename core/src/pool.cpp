#include "yoke/core/pool.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace yoke::detail {
namespace {

/// Rounds a size up so that nearby sizes share blocks, wasting at most an eighth or 2 MiB.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step =
      std::clamp(std::bit_floor(bytes) / 8, std::size_t{256}, std::size_t{2} << 20);
  return (bytes + step - 1) / step * step;
}

bool idle(const std::vector<PendingUse>& uses) {
  return std::all_of(uses.begin(), uses.end(), [](const auto& use) { return use.done->passed(); });
}

}  // namespace

Pool::Pool(std::unique_ptr<Allocator> allocator, Location location, std::size_t cache_limit)
    : allocator_(std::move(allocator)), location_(location), cache_limit_(cache_limit) {}

Pool::~Pool() {
  for (const Cached& block : cache_) allocator_->deallocate(block.data, block.bytes);
}

void* Pool::acquire(std::size_t bytes, std::uint64_t queue) {
  bytes = size_class(bytes);
  if (void* data = take_cached(bytes, queue)) return data;
  if (void* data = take_new(bytes)) return data;
  trim();
  return take_new(bytes);
}

void* Pool::take_new(std::size_t bytes) {
  void* data = allocator_->allocate(bytes);
  if (data == nullptr) return nullptr;
  const std::lock_guard lock(mutex_);
  count_use(bytes);
  most_cached_ = std::min(cache_limit_, allocator_->most_cached(peak_bytes_));
  return data;
}

void Pool::count_use(std::size_t bytes) {
  used_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_);
}

void* Pool::take_cached(std::size_t bytes, std::uint64_t queue) {
  // Only queued work can touch device memory, so the queue's own order protects a block there.
  const bool ordered = location_.space == MemorySpace::device;
  const auto harmless = [&](const PendingUse& use) {
    return (ordered && use.queue == queue) || use.done->passed();
  };
  Cache taken;
  const std::lock_guard lock(mutex_);
  const auto [first, last] = by_size_.equal_range(bytes);
  const auto found = std::find_if(first, last, [&](const auto& entry) {
    return std::all_of(entry.second->uses.begin(), entry.second->uses.end(), harmless);
  });
  if (found == last) return nullptr;
  move_out(found->second, taken);
  count_use(bytes);
  return taken.front().data;
}

void Pool::release(void* data, std::size_t bytes, std::vector<PendingUse> uses) {
  bytes = size_class(bytes);
  Cache surplus;
  {
    const std::lock_guard lock(mutex_);
    cache_.push_back({data, bytes, std::move(uses)});
    by_size_.emplace(bytes, std::prev(cache_.end()));
    used_bytes_ -= bytes;
    cached_bytes_ += bytes;
    for (auto next = cache_.begin(); next != cache_.end() && cached_bytes_ > most_cached_;) {
      const auto block = next++;
      if (idle(block->uses)) move_out(block, surplus);
    }
  }
  for (const Cached& block : surplus) allocator_->deallocate(block.data, block.bytes);
}

void Pool::trim() {
  Cache surplus;
  {
    const std::lock_guard lock(mutex_);
    surplus.swap(cache_);
    by_size_.clear();
    cached_bytes_ = 0;
  }
  for (const Cached& block : surplus) {
    for (const PendingUse& use : block.uses) use.done->wait();
    allocator_->deallocate(block.data, block.bytes);
  }
}

void Pool::move_out(Cache::iterator block, Cache& destination) {
  const auto [first, last] = by_size_.equal_range(block->bytes);
  by_size_.erase(
      std::find_if(first, last, [&](const auto& entry) { return entry.second == block; }));
  cached_bytes_ -= block->bytes;
  destination.splice(destination.end(), cache_, block);
}

}  // namespace yoke::detail
