// The pool's rules, on a pretend device whose queues pass when the test says so.

#include "yoke/core/pool.hpp"

#include "support/support.hpp"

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

}  // namespace
}  // namespace test
