#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "yoke/core/backend.hpp"

namespace yoke::detail {

/// The queues beside its own that use a block. It keeps none of them alive, and forgets those that
/// have ended.
class OtherQueues {
 public:
  void add(Backend& queue);

  /// Calls `alive` for each queue that is still there. For any other it calls `ending`, with the
  /// queue's id and the end of its life: another thread may be destroying it just now.
  void for_each(FunctionRef<void(Backend&)> alive,
                FunctionRef<void(std::uint64_t, const std::shared_ptr<Marker>&)> ending) const;

 private:
  struct Entry {
    std::weak_ptr<Backend> queue;
    std::shared_ptr<Marker> end_of_life;
  };

  std::map<std::uint64_t, Entry> by_id_;
  std::size_t next_sweep_ = 0;
};

}  // namespace yoke::detail
