#include <chrono>
#include <mutex>
#include <thread>

#include "support/support.hpp"

namespace test {
namespace {

namespace cpu = yoke::detail::cpu;

TEST_CASE("a kernel that was quick starts alone, and is known as slow once it has slowed") {
  cpu::Pace pace{.nanoseconds_per_point = 0.1F};
  std::mutex mutex;
  std::vector<cpu::Share> shares;
  cpu::run_paced(pace, 2, {256, 1, 1}, [&](cpu::Share share) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const std::lock_guard lock(mutex);
    shares.push_back(share);
  });
  CHECK(shares.front().begin == 0);
  CHECK(shares.front().end == 16);
  std::vector<int> visits(256);
  for (const cpu::Share share : shares) {
    for (Index item = share.begin; item < share.end; ++item) ++visits[item];
  }
  CHECK(visits == std::vector<int>(256, 1));
  CHECK(pace.nanoseconds_per_point > 1000);
}

}  // namespace
}  // namespace test
