#include "other_queues.hpp"

namespace yoke::detail {

void OtherQueues::add(Backend& queue) {
  if (by_id_.size() > next_sweep_) {
    std::erase_if(by_id_, [](const auto& entry) { return entry.second.end_of_life->passed(); });
    next_sweep_ = 2 * by_id_.size();  // So that a sweep costs each call a constant.
  }
  by_id_.try_emplace(queue.id(), Entry{queue.weak_from_this(), queue.end_of_life()});
}

void OtherQueues::for_each(
    FunctionRef<void(Backend&)> alive,
    FunctionRef<void(std::uint64_t, const std::shared_ptr<Marker>&)> ending) const {
  for (const auto& [id, entry] : by_id_) {
    const std::shared_ptr<Backend> queue = entry.queue.lock();
    queue != nullptr ? alive(*queue) : ending(id, entry.end_of_life);
  }
}

}  // namespace yoke::detail
