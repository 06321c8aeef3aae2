// The pool's rules, on a pretend device whose queues pass when the test says so.

#include "yoke/core/pool.hpp"

#include <set>

#include "support/scratch.hpp"
#include "support/support.hpp"
#include "yoke/core/cgroup.hpp"

namespace test {
namespace {

using yoke::detail::Pool;

constexpr std::size_t kibibyte = 1024;

class Gate final : public yoke::detail::Marker {
 public:
  bool passed() const noexcept override { return open; }
  void wait() const override { open = true; }
  double seconds_since(const Marker&) const override { return 0; }

  mutable bool open = false;
};

class Limited final : public yoke::detail::Allocator {
 public:
  explicit Limited(std::size_t& used) : used_(used) {}

  void* allocate(std::size_t bytes) override {
    if (used_ + bytes > 16 * kibibyte) return nullptr;
    used_ += bytes;
    return blocks_.emplace_back(bytes).data();
  }
  void deallocate(void*, std::size_t bytes) noexcept override { used_ -= bytes; }
  std::string supply() override { return "16 KiB"; }

 private:
  std::size_t& used_;
  std::vector<std::vector<char>> blocks_;
};

TEST_CASE("a device block goes to its own queue at once, and to another only after the free") {
  std::size_t used = 0;
  Pool pool(std::make_unique<Limited>(used), {MemorySpace::device}, 16 * kibibyte);
  const auto gate = std::make_shared<Gate>();
  void* block = pool.acquire(kibibyte, 1);
  pool.release(block, kibibyte, {{1, gate}});
  CHECK(pool.acquire(kibibyte, 2) != block);
  CHECK(pool.acquire(kibibyte, 1) == block);

  pool.release(block, kibibyte, {{1, gate}, {3, gate}});
  CHECK(pool.acquire(kibibyte, 1) != block);
  gate->open = true;
  CHECK(pool.acquire(kibibyte, 2) == block);
}

TEST_CASE("a block that the host can touch always waits for its queue") {
  std::size_t used = 0;
  Pool pool(std::make_unique<Limited>(used), {MemorySpace::pinned}, 16 * kibibyte);
  void* block = pool.acquire(kibibyte, 1);
  pool.release(block, kibibyte, {{1, std::make_shared<Gate>()}});
  CHECK(pool.acquire(kibibyte, 1) != block);
}

TEST_CASE("the pool gives its cache back before it fails") {
  std::size_t used = 0;
  Pool pool(std::make_unique<Limited>(used), {MemorySpace::device}, 16 * kibibyte);
  const auto gate = std::make_shared<Gate>();
  pool.release(pool.acquire(8 * kibibyte, 1), 8 * kibibyte, {{1, gate}});
  CHECK(pool.acquire(12 * kibibyte, 1) != nullptr);
  CHECK(gate->open);
  CHECK(pool.acquire(12 * kibibyte, 1) == nullptr);
}

TEST_CASE("the cache keeps within its limit, but never frees a busy block") {
  std::size_t used = 0;
  Pool pool(std::make_unique<Limited>(used), {MemorySpace::device}, 4 * kibibyte);
  void* busy = pool.acquire(8 * kibibyte, 1);
  void* idle = pool.acquire(2 * kibibyte, 1);
  void* last = pool.acquire(kibibyte, 1);
  const auto gate = std::make_shared<Gate>();
  pool.release(busy, 8 * kibibyte, {{1, gate}});
  pool.release(idle, 2 * kibibyte, {});
  CHECK(used == 9 * kibibyte);
  gate->open = true;
  pool.release(last, kibibyte, {});
  CHECK(used == kibibyte);
}

TEST_CASE("a cgroup's memory limit is read in both versions, and from its ancestors") {
  using yoke::detail::cgroup_memory_bytes;
  const ScratchFolder root;
  root.write("proc/self/cgroup", "0::/jobs/42\n");
  root.write("sys/fs/cgroup/jobs/42/memory.max", "max\n");
  CHECK_FALSE(cgroup_memory_bytes(root.path).has_value());
  root.write("sys/fs/cgroup/jobs/memory.max", "4294967296\n");
  CHECK(cgroup_memory_bytes(root.path).value_or(0) == Index{4} << 30);

  root.write("proc/self/cgroup", "5:memory:/slurm/job_7\n3:cpu,cpuacct:/\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "1048576\n");
  CHECK(cgroup_memory_bytes(root.path).value_or(0) == 1 << 20);
}

TEST_CASE("large host arrays start at different places in their pages") {
  for (const Index bytes : {100'000, 3'000'000}) {
    serial().release_cached_memory();
    std::vector<Array<char>> arrays;
    std::set<std::uintptr_t> places;
    for (int i = 0; i < 16; ++i) {
      arrays.emplace_back(serial(), yoke::Extents<1>(bytes));
      places.insert(reinterpret_cast<std::uintptr_t>(arrays.back().data()) % 4096);
    }
    CHECK(places.size() == 16);
    for (const std::uintptr_t place : places) CHECK(place % 256 == 0);
  }
}

}  // namespace
}  // namespace test
