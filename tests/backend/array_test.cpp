#include <algorithm>
#include <thread>

#include "support/support.hpp"

namespace test {
namespace {

constexpr MemorySpace every_space[] = {MemorySpace::host, MemorySpace::pinned, MemorySpace::unified,
                                       MemorySpace::device};

TEST_CASE("an array starts zeroed in every memory space, in a reused block too") {
  for (const MemorySpace memory : every_space) {
    for (const Index size : {1, 7, 300'001}) {
      for (int round = 0; round < 2; ++round) {
        Array<std::uint8_t> bytes(space(), {size}, "bytes", memory);
        CHECK(bytes.memory_space() == (on_gpu() ? memory : MemorySpace::host));
        CHECK(holds(bytes, std::vector<std::uint8_t>(size, 0)));
        const std::vector<std::uint8_t> dirt(size, 0xff);
        yoke::copy(space(), yoke::view(dirt), bytes);
        space().fence();
      }
    }
  }
}

TEST_CASE("the host and the space both reach pinned and unified memory") {
  for (const MemorySpace memory : {MemorySpace::pinned, MemorySpace::unified}) {
    Array<float> x(space(), {1000}, "x", memory);
    x.view()(999) = 4;
    yoke::scale(space(), 2, x);
    space().fence();
    CHECK(x.view()(999) == 8);
    CHECK(yoke::sum(serial(), x) == 8);
  }
}

TEST_CASE("an array knows its shape, and moving it empties the source") {
  Array<double, 3, Layout::column_major> a(space(), {std::size_t{2}, 3U, short{4}}, "a");
  CHECK(a.size() == 24);
  CHECK(a.extent(1) == 3);
  CHECK(a.view().strides() == yoke::Strides<3>{1, 2, 6});
  const double* data = a.data();

  Array<double, 3, Layout::column_major> b;
  b = std::move(a);
  CHECK(b.data() == data);
  CHECK(b.label() == "a");
  CHECK(a.size() == 0);  // NOLINT(bugprone-use-after-move): that is the subject.

  const Array<float, 0> scalar(space(), {});
  CHECK(holds(scalar, {0}));
  CHECK(Array<float, 2>(space(), {0, 5}).size() == 0);
}

TEST_CASE("a negative or overflowing size is refused") {
  constexpr Index big = Index{1} << 32;
  CHECK_ERROR("Array \"x\": bad size -1; an extent cannot be negative",
              Array<float>(space(), {-1}, "x"));
  CHECK_ERROR("bad size -5x-5", Array<float, 2>(space(), {-5, -5}));
  CHECK_ERROR("bad size 0x-5", Array<float, 2>(space(), {0, -5}));
  CHECK_ERROR("overflow", Array<char, 2>(space(), {big, big}));
  CHECK_ERROR("overflow", Array<double>(space(), {(Index{1} << 61) + 2}));
  CHECK_ERROR("bad size", Array<float>(space(), {~std::size_t{0}}));
}

TEST_CASE("running out of memory is an error, and the space carries on") {
  for (const MemorySpace memory : every_space) {
    if (memory == MemorySpace::unified && on_cuda()) continue;  // A slip here could hang the GPU.
    CHECK_ERROR("Array \"huge\": out of memory: cannot allocate 1 PiB",
                Array<char>(space(), {Index{1} << 50}, "huge", memory));
    CHECK(yoke::sum(space(), upload<float>({1, 2, 3})) == 6);
  }
}

TEST_CASE("a freed block is reused") {
  space().release_cached_memory();
  const float* first = Array<float>(space(), {12345}).data();
  CHECK(Array<float>(space(), {12345}).data() == first);
}

TEST_CASE("an array keeps its queue alive") {
  Array<float> x;
  {
    const ExecutionSpace other = space().new_queue();
    CHECK_FALSE(other == space());
    x = Array<float>(other, {100'000});
    yoke::fill(other, 3, x);
    x.used_on(space());
    space().wait_for(other);
  }
  CHECK(yoke::sum(space(), x) == 300'000);
}

// cuda/stream_test.cu has these two behind a slow kernel. On sim, all work is slow.
TEST_CASE("an array that is freed while one queue sums it is not given to another") {
  const ExecutionSpace other = space().new_queue();
  Array<float, 0> total(space(), {});
  {
    Array<float> ones(space(), {100'000});
    yoke::fill(space(), 1, ones);
    yoke::sum(space(), ones, total);
  }
  Array<float> nines(other, {100'000});
  yoke::fill(other, 9, nines);
  other.fence();
  CHECK(holds(total, {100'000}));
}

TEST_CASE("a pinned source that dies before its copy is not reused") {
  Array<float> target(space(), {1000});
  {
    Array<float> sevens(space(), {1000}, "", MemorySpace::pinned);
    yoke::fill(serial(), 7, sevens);
    yoke::copy(space(), sevens, target);
  }
  Array<float> ones(space(), {1000}, "", MemorySpace::pinned);
  yoke::fill(serial(), 1, ones);
  CHECK(holds(target, std::vector<float>(1000, 7)));
}

TEST_CASE("several host threads share one space") {
  std::vector<int> right(4, 0);
  std::vector<std::thread> threads;
  threads.reserve(right.size());
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&right, id] {
      for (int round = 0; round < 20; ++round) {
        Array<double> x(space(), {50'000});
        yoke::fill(space(), id + round, x);
        right[id] += yoke::sum(space(), x) == 50'000.0 * (id + round) ? 1 : 0;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == std::vector<int>(4, 20));
}

}  // namespace
}  // namespace test
