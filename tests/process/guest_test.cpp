// yoke inside processes that fork, or that are short of stack, threads, memory or cores. Each case
// changes its process, so ctest runs them one by one.

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <fstream>
#include <thread>

#include "support/support.hpp"

namespace test {
namespace {

bool sums_right(const ExecutionSpace& exec, Index n) {
  Array<double> x(exec, {n});
  yoke::fill(exec, 1, x);
  return yoke::sum(exec, x) == static_cast<double>(n);
}

std::size_t mapped_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

/// Lets the process map so many bytes more than it has.
void limit_address_space(std::size_t more) {
  const rlimit limit{mapped_bytes() + more, RLIM_INFINITY};
  REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
}

TEST_CASE("fork") {
  const std::jthread busy([](const std::stop_token& stop) {
    while (!stop.stop_requested())
      Array<double>(yoke::uninitialized, space(), {64}).used_on(serial());
  });
  REQUIRE(sums_right(space(), 64));
  for (int attempt = 0; attempt < 200; ++attempt) {
    usleep(200);
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);  // A hang ends as a failure.
      _exit(sums_right(space(), 64) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    REQUIRE(status == 0);
  }
}

struct Histogram {
  using Value = std::array<int, 256>;

  Value identity() const { return {}; }
  Value combine(Value a, const Value& b) const {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] += b[i];
    return a;
  }
};

void compute_with_much_scratch() {
  for (const Index n : {40, 100, 300}) {
    const auto ones = upload<double, 2>(std::vector<double>(n * n, 1), {n, n});
    Array<double, 2> c(space(), {n, n});
    const auto column = yoke::slice(c, yoke::all, 0);
    const auto size = static_cast<double>(n);
    yoke::matmul(space(), ones, yoke::transposed(ones), c);
    CHECK(yoke::dot(space(), yoke::transposed(c), ones) == size * size * size);
    yoke::gemv(space(), 1, yoke::transposed(ones), yoke::slice(ones, 0, yoke::all), 0, column);
    CHECK(yoke::argmax_abs(space(), column) == 0);
    yoke::convolve(space(), upload<double, 2>({2}, {1, 1}), ones, c);
    CHECK(yoke::sum(space(), c) == 2 * size * size);
  }
  constexpr Index n = 200'000;
  const auto one = [](Index) { return Index{1}; };
  CHECK(yoke::parallel_scan(space(), "scan", n, yoke::Scan::inclusive, yoke::Sum<Index>{}, one,
                            [](Index, Index) {}) == n);
  CHECK(yoke::parallel_reduce(space(), "count", 5000, Histogram{},
                              [](Index) { return Histogram::Value{1}; })[0] == 5000);

  Array<double> totals(space(), {8});
  constexpr int tile_size = 25'000;
  yoke::parallel_blocks(
      space(), "tiles", yoke::Grid<1>({8}, {1024}).with_scratch<double>(tile_size),
      [out = totals.view()](yoke::Block<1>& block) {
        const auto tile = block.scratch<double>(tile_size);
        auto kept = block.per_item(std::array<double, 16>{2});
        block.for_each({tile_size}, [&](int i) { tile(i) = 1; });
        const double sum = block.reduce(yoke::Sum<double>{}, [&](yoke::Item<1> item) {
          return kept(item)[0] * tile(item.number);
        });
        block.once([&] { out(block.index(0)) = sum; });
      });
  CHECK(yoke::sum(space(), totals) == 8 * 2048);
}

TEST_CASE("stack") {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // The CUDA runtime takes 24 KiB of it. AArch64 allows no less than 128 KiB.
  REQUIRE(pthread_attr_setstacksize(&attributes,
                                    std::max<std::size_t>(56 << 10, PTHREAD_STACK_MIN)) == 0);
  pthread_attr_setguardsize(&attributes, 1 << 20);  // So that no overflow can jump over it.
  const auto run = [](void*) -> void* {
    compute_with_much_scratch();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, run, nullptr) == 0);
  pthread_join(thread, nullptr);
}

// OMP_STACKSIZE is 1G.
TEST_CASE("threads") {
  limit_address_space(std::size_t{3500} << 20);
  for (const char* name : {"cpu:7", "cpu:2", "cpu:16"})
    CHECK(sums_right(yoke::select_space(name), 1 << 20));
}

TEST_CASE("memory") {
  constexpr Index mebibyte = 1 << 20;
  const auto held_after_growing_to = [before = mapped_bytes()](Index most) {
    for (Index size = most / 2; size <= most; size += 2)
      Array<char>(yoke::uninitialized, space(), {size * mebibyte});
    return static_cast<Index>(mapped_bytes() - before) / mebibyte;
  };
  CHECK(held_after_growing_to(100) < 250);
  limit_address_space(600 * mebibyte);
  CHECK(held_after_growing_to(60) < 100);
}

// Its threads spin, and it gives them one core, so they wait for each other's time slices.
TEST_CASE("cores") {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  REQUIRE(sched_setaffinity(0, sizeof(one), &one) == 0);
  const auto by_others = [caller = std::this_thread::get_id()](std::chrono::milliseconds each) {
    std::array<std::atomic<int>, 64> visits{};
    std::atomic<int> count = 0;
    yoke::parallel_for(space(), "who", visits.size(), [&](Index i) {
      std::this_thread::sleep_for(each);
      ++visits[i];
      count += std::this_thread::get_id() != caller ? 1 : 0;
    });
    for (const auto& visit : visits) REQUIRE(visit == 1);
    return count.load();
  };
  int calls = 0;
  while (calls < 1000 && by_others({}) > 0) ++calls;
  CHECK(calls < 1000);
  CHECK(by_others(std::chrono::milliseconds(5)) > 0);  // Long work still gets the team.
  CHECK(sums_right(space(), 1 << 20));
}

}  // namespace
}  // namespace test
