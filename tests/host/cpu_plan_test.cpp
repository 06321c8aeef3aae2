// How the cpu backend cuts work up, at sizes and thread counts that no test could run.

#include "gemm/schedule.hpp"
#include "support/support.hpp"
#include "yoke/cpu/reduce.hpp"

namespace test {
namespace {

using namespace yoke::detail::cpu;

TEST_CASE("gemm's workspace stays under 32 MiB a thread at any size") {
  Random random(1);
  const auto side = [&] { return random.integer(1, Index{1} << random.integer(1, 20)); };
  Index most = 0;
  for (int round = 0; round < 20'000; ++round) {
    GemmShape shape{side(), side(), side(), 0, 0, random.coin(), random.coin()};
    shape.a_step = random.pick<Index>({0, 1, shape.m});
    shape.b_step = random.pick<Index>({0, shape.n});
    const auto tile = random.pick<TileShape>({{8, 24, 8, 8, true},
                                              {8, 48, 16, 4, true},
                                              {6, 8, 4, 8, true},
                                              {8, 12, 4, 4, false},
                                              {6, 2, 1, 8, false}});
    const auto caches = random.pick<CacheSizes>({{1 << 10, 1 << 10, 1 << 10},
                                                 {32 << 10, 512 << 10, 32 << 20},
                                                 {48 << 10, 2 << 20, 300 << 20},
                                                 {1 << 20, 64 << 20, 1 << 30}});
    const int threads = random.pick<int>({1, 2, 3, 16, 192, 1024});
    const GemmPlan plan = plan_gemm(shape, threads, tile, caches);
    const Index bytes =
        plan.workspace_size() * tile.element_bytes + GemmSchedule::bytes_needed(plan);
    INFO(shape.m, "x", shape.n, "x", shape.k, " on ", threads);
    REQUIRE(bytes / threads < Index{32} << 20);
    most = std::max(most, bytes / threads);
  }
  CHECK(most > Index{16} << 20);
}

TEST_CASE("threads get whole subtrees of a reduction, in about even shares") {
  using yoke::detail::ceil_div;
  using yoke::detail::leaf_size;
  Random random(2);
  for (int round = 0; round < 2000; ++round) {
    const Index count = random.integer(1, Index{1} << random.integer(1, 40));
    const auto threads = static_cast<int>(random.integer(2, 200));
    const Index length = subtree_length(threads, count);
    const Index even = ceil_div(count, threads);
    INFO(count, " on ", threads);
    REQUIRE(length >= leaf_size);
    REQUIRE((length & (length - 1)) == 0);
    REQUIRE(ceil_div(ceil_div(count, length), threads) * length <= even + even / 32 + leaf_size);
  }
}

}  // namespace
}  // namespace test
