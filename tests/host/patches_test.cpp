#include <chrono>
#include <thread>

#include "support/support.hpp"

namespace test {
namespace {

namespace cpu = yoke::detail::cpu;

/// Checks that the patches cover the share exactly, and counts the points of crossing lines.
/// Patches of the kind `slow` take long.
Index crossed_points(const yoke::Extents<4>& extents, cpu::Share share, cpu::Lines slow) {
  const Index begin[] = {3, -2, 0, 1};
  std::vector<int> visits(extents[0] * extents[1] * extents[2] * extents[3]);
  std::vector<int> expected = visits;
  std::fill(expected.begin() + share.begin, expected.begin() + share.end, 1);
  Index crossed = 0;
  cpu::in_patches({4, begin, extents.data()}, share, true, [&](const cpu::Patch& patch) {
    const bool crosses = patch.kind == cpu::Lines::crossing;
    if (patch.kind == slow && patch.lines * patch.length > 2 * extents[3]) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    for (Index point = 0; point < patch.lines * patch.length; ++point) {
      Index number = 0;
      for (int d = 0; d < 4; ++d) {
        const Index offset = patch.first[d] - begin[d] +
                             (d == patch.axis ? point % patch.length : 0) +
                             (d == (crosses ? 3 : 2) ? point / patch.length : 0);
        if (offset < 0 || offset >= extents[d]) FAIL("a patch leaves the box");
        number = number * extents[d] + offset;
      }
      ++visits[number];
    }
    crossed += crosses ? patch.lines * patch.length : 0;
  });
  CHECK(first_difference(visits, expected) == -1);
  return crossed;
}

TEST_CASE("patches cover a share once, and cross short rows where that is faster") {
  CHECK(crossed_points({2, 5, 1000, 3}, {7, 29'990}, cpu::Lines::short_rows) > 28'000);
  CHECK(crossed_points({2, 5, 1000, 3}, {7, 29'990}, cpu::Lines::crossing) <= 1024);
  CHECK(crossed_points({9, 301, 2, 3}, {11, 16'001}, cpu::Lines::rows) > 1000);
  CHECK(crossed_points({2, 3, 700, 33}, {5, 130'001}, cpu::Lines::crossing) == 0);
}

}  // namespace
}  // namespace test
