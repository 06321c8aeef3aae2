// What sim does that a program can see without being stopped. gallery/ has the rest.

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <set>

#include "support/scratch.hpp"
#include "support/support.hpp"
#include "yoke/sim/shuffle.hpp"

namespace test {
namespace {

using yoke::simulate_gpu;

TEST_CASE("sim runs work only when something waits for it") {
  const ExecutionSpace exec = simulate_gpu();
  const ExecutionSpace other = exec.new_queue();
  int ran = 0;
  const auto count = [&ran](const ExecutionSpace& queue) {
    yoke::parallel_for(queue, "count", 1, [&ran](Index) { ++ran; });
  };
  count(exec);
  const yoke::Event first = exec.mark();
  count(exec);
  other.fence();
  CHECK(ran == 0);
  CHECK_FALSE(first.done());
  other.wait_for(first);
  CHECK(ran == 0);
  other.fence();
  CHECK(ran == 1);
  CHECK(yoke::sum(exec, Array<float>(exec, {1})) == 0);
  CHECK(ran == 2);
  count(exec.new_queue());
  CHECK(ran == 3);
}

struct Padded {
  bool twice;
  int* count;
  std::array<int, 256> extra;  // A small kernel is copied member by member.

  void operator()(Index i) const { *count += (twice ? 2 : 1) + extra.at(i); }
};

TEST_CASE("an address that is left in a kernel's padding shuts the host out of nothing") {
  const ExecutionSpace exec = simulate_gpu();
  int count = 0;
  const auto launch_with_stale = [&](const int* address) {
    Padded kernel{};
    std::memcpy(static_cast<void*>(&kernel), static_cast<const void*>(&address), sizeof(address));
    kernel.twice = false;
    kernel.count = &count;
    yoke::parallel_for(exec, "padded", 1, kernel);
  };
  Array<int> shared(exec, {1024}, "shared", MemorySpace::unified);
  const int* const address = shared.data();
  shared = {};
  exec.fence();
  launch_with_stale(address);
  shared = Array<int>(exec, {1024}, "again", MemorySpace::unified);
  REQUIRE(shared.data() == address);
  CHECK(shared.view()(0) == 0);
#if __has_builtin(__builtin_clear_padding)
  launch_with_stale(address);
  CHECK(shared.view()(0) == 0);
#endif
  CHECK(count == 0);
  exec.fence();
  CHECK(count > 0);
}

TEST_CASE("nor does one that is left in the unused dimensions of a built-in operation") {
  namespace detail = yoke::detail;
  const ExecutionSpace exec = simulate_gpu();
  Array<int> shared(exec, {1024}, "shared", MemorySpace::unified);
  Array<double> x(exec, {4});
  exec.fence();
  detail::ElementwiseJob<double> job{
      detail::Formula::fill,       true, {7}, {}, x.data(), x.data(), x.data(),
      detail::LoopNest<3>::line(4)};
  job.nest.extents[1] = job.nest.strides[2][6] = reinterpret_cast<std::intptr_t>(shared.data());
  detail::dispatch(exec.backend(), "fill", job);
  CHECK(shared.view()(0) == 0);
  CHECK(yoke::sum(exec, x) == 28);
}

TEST_CASE("a shuffle takes each number once, and never starts or ends as a loop does") {
  for (Index count = 0; count < 300; ++count) {
    for (const std::uint64_t seed : {0, 1, 2}) {
      const yoke::detail::sim::Shuffle order(count, seed);
      std::vector<int> visits(count);
      for (Index turn = 0; turn < count; ++turn) ++visits.at(order[turn]);
      REQUIRE(std::count(visits.begin(), visits.end(), 1) == count);
      if (count > 1) REQUIRE((order[0] != 0 && order[count - 1] != count - 1));
    }
  }
}

/// The order of each kind of call that a pattern makes.
std::vector<std::vector<Index>> orders(std::uint64_t seed) {
  const ExecutionSpace exec = simulate_gpu({.seed = seed});
  std::vector<std::vector<Index>> seen(7);
  const auto note = [&seen](int kind) {
    return [&seen, kind](Index i, auto...) { return seen[kind].emplace_back(i); };
  };
  yoke::parallel_for(exec, "for", 50, note(0));
  yoke::parallel_reduce(exec, "reduce", 50, yoke::Sum<Index>{}, note(1));
  yoke::parallel_scan(exec, "scan", 50, yoke::Scan::inclusive, yoke::Sum<Index>{}, note(2),
                      note(3));
  yoke::parallel_blocks(exec, "blocks", yoke::Grid<1>({50}, {50}), [&](yoke::Block<1>& block) {
    note(4)(block.index(0));
    if (block.index(0) != 0) return;
    block.for_each([&](yoke::Item<1> item) { note(5)(item.number); });
    block.for_each({5, 10}, [&](int i, int j) { note(6)(10 * i + j); });
  });
  exec.fence();
  return seen;
}

TEST_CASE("the seed decides the order of indices, blocks and items") {
  const auto first = orders(1);
  const auto second = orders(2);
  CHECK(orders(1) == first);
  for (std::size_t kind = 0; kind < first.size(); ++kind) {
    INFO("kind ", kind);
    CHECK(first[kind] != second[kind]);
    CHECK_FALSE(std::is_sorted(first[kind].begin(), first[kind].end()));
    CHECK(std::set(first[kind].begin(), first[kind].end()).size() == 50);
  }
}

TEST_CASE("uninitialised memory is poisoned, in a reused block too") {
  const ExecutionSpace exec = simulate_gpu();
  for (const MemorySpace memory :
       {MemorySpace::device, MemorySpace::pinned, MemorySpace::unified}) {
    for (int round = 0; round < 3; ++round) {
      Array<int> x(yoke::uninitialized, exec, {100}, "x", memory);
      CHECK(download(x, exec) == std::vector<int>(100, -1));
      yoke::fill(exec, 5, x);
      if (round == 0) exec.fence();
    }
  }
}

TEST_CASE("a kernel reaches an array through a view that it finds in memory") {
  const ExecutionSpace exec = simulate_gpu();
  Array<float> x(exec, {3});
  const auto views = upload<View<float>>({x.view()}, exec);
  yoke::parallel_for(exec, "indirect", 3, [found = views.view()](Index i) { found(0)(i) = 4; });
  exec.fence();
  CHECK(yoke::sum(exec, x) == 12);
}

TEST_CASE("a kernel may hold a view of host memory that it does not use") {
  const ExecutionSpace exec = simulate_gpu();
  std::vector<float> values(7);
  CHECK(yoke::parallel_reduce(exec, "size", 1, yoke::Sum<Index>{},
                              [x = yoke::view(values)](Index) { return x.size(); }) == 7);
}

TEST_CASE("device and unified arrays share the capacity, and the pools give their caches back") {
  const ExecutionSpace exec = simulate_gpu({.memory_bytes = 1 << 20});
  const auto take = [&](Index kibibytes, MemorySpace memory) {
    return Array<char>(exec, {kibibytes << 10}, "x", memory);
  };
  CHECK_ERROR("and unified arrays must fit in it", take(1100, MemorySpace::unified));
  for (const MemorySpace memory : {MemorySpace::device, MemorySpace::unified}) {
    take(32, MemorySpace::device);
    take(16, MemorySpace::unified);
    const Array<char> all = take(1024, memory);
    CHECK_ERROR(
        "Array \"x\": out of memory: cannot allocate 1 KiB of device memory on sim; the GPU has 0 bytes free of 1 MiB",
        take(1, MemorySpace::device));
  }
  CHECK(yoke::sum(exec, upload<float>({1, 2}, exec)) == 3);
}

TEST_CASE("an injected lack of memory fails one allocation") {
  const ExecutionSpace exec = simulate_gpu({.failing_allocation = 2});
  CHECK_NOTHROW(Array<float>(exec, {5}));
  CHECK_ERROR("Array \"y\": out of memory", Array<float>(exec, {5}, "y"));
  CHECK(yoke::sum(exec, upload<float>({1, 2}, exec)) == 3);
}

TEST_CASE("a fault shows at the next wait, and breaks every queue of its GPU and no other") {
  const ExecutionSpace exec = simulate_gpu({.failing_kernel = "axpy"});
  const ExecutionSpace other = exec.new_queue();
  Array<float> x(exec, {5});
  Array<float> pinned(exec, {5}, "", MemorySpace::pinned);
  CHECK_NOTHROW(yoke::axpy(exec, 1, x, x));
  CHECK_NOTHROW(yoke::fill(exec, 3, pinned));
  const yoke::Event end = exec.mark();
  CHECK_ERROR("fence on sim: kernel \"axpy\" had a fault injected. A kernel broke the GPU",
              exec.fence());
  CHECK(pinned.view()(0) == 0);
  CHECK_ERROR("broke the GPU", end.wait());
  CHECK_ERROR("broke the GPU", other.fence());
  CHECK_ERROR("broke the GPU", yoke::fill(other, 1, x));
  const ExecutionSpace fresh = simulate_gpu();
  CHECK(yoke::sum(fresh, upload<float>({1, 2}, fresh)) == 3);
  CHECK_ERROR("on another GPU", yoke::sum(fresh, x));
}

TEST_CASE("a kernel that throws or launches breaks the GPU") {
  const ExecutionSpace exec = simulate_gpu();
  yoke::parallel_for(exec, "outer", 1,
                     [&exec](Index) { yoke::parallel_for(exec, "inner", 1, [](Index) {}); });
  CHECK_ERROR("kernel \"outer\" failed: inner: a GPU kernel cannot use a queue", exec.fence());
}

TEST_CASE("a sort that lacks its workspace changes nothing") {
  const ExecutionSpace exec = yoke::simulate_gpu({.memory_bytes = 1 << 20});
  const std::vector<double> keys = Random(1).reals<double>(40'000);
  auto x = upload(keys, exec), y = upload(keys, exec);
  CHECK_THROWS_AS(yoke::sort(exec, x, y), yoke::OutOfMemory);
  CHECK_ERROR("sort", yoke::sort(exec, yoke::reversed(x)));
  CHECK(download(x, exec) == keys);
  CHECK(download(y, exec) == keys);

  yoke::sort(exec, x);  // It needs no more than the keys' size.
  CHECK(std::ranges::is_sorted(download(x, exec)));
}

TEST_CASE("the environment describes the GPU of select_space") {
  {
    const ScopedVariable memory("YOKE_SIM_MEMORY", "2MiB");
    const ScopedVariable scratch("YOKE_SIM_SCRATCH", "48K");
    const ExecutionSpace exec = yoke::select_space("sim");
    const Array<char> half(yoke::select_space("sim"), {1 << 20});
    CHECK_ERROR("1 MiB free of 2 MiB", Array<char>(exec, {3 << 19}));
    CHECK_ERROR(
        "this GPU allows 48 KiB",
        yoke::parallel_blocks(exec, "big", yoke::Grid<1>({1}, {1}).with_scratch<char>(49 << 10),
                              [](yoke::Block<1>&) {}));
  }
  for (const char* name :
       {"YOKE_SIM_SEED", "YOKE_SIM_MEMORY", "YOKE_SIM_SCRATCH", "YOKE_SIM_FAIL_ALLOCATION"}) {
    for (const char* value :
         {"x", "-1", "1.5G", "4Q", "4 K", "99999999999999999999", "99999999999G"}) {
      const ScopedVariable bad(name, value);
      CHECK_ERROR(std::string("sim: ") + name + " is \"" + value, yoke::select_space("sim"));
    }
  }
}

}  // namespace
}  // namespace test
