// What only a CPU kernel can do. The file is added HOST_ONLY.

#include <omp.h>

#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>

#include "support/support.hpp"

namespace test {
namespace {

constexpr Index n = 300'000;

TEST_CASE("an exception in any pattern reaches the caller, and the space still works") {
  for (const char* name : {"serial", "cpu:1", "cpu:3", "cpu:7"}) {
    const ExecutionSpace exec = yoke::select_space(name);
    for (const Index bad : {Index{0}, n / 2, n - 1, n}) {
      INFO(name, ", index ", bad);
      const auto term = [bad](Index i) {
        return i == bad ? throw std::domain_error("negative density") : 1;
      };
      const auto fine = [](Index, auto...) { return 1; };
      const auto write = [&](Index i, int) { term(i); };
      const auto check = [&](yoke::detail::FunctionRef<void()> launch) {
        if (bad == n) {
          CHECK_NOTHROW(launch());
        } else {
          CHECK_THROWS_WITH_AS(launch(), "negative density", std::domain_error);
        }
      };
      check([&] { yoke::parallel_for(exec, "for", n, term); });
      check([&] { yoke::parallel_reduce(exec, "reduce", n, yoke::Sum<int>{}, term); });
      check([&] {
        yoke::parallel_scan(exec, "scan", n, yoke::Scan::inclusive, yoke::Sum<int>{}, term, fine);
      });
      check([&] {
        yoke::parallel_scan(exec, "scan", n, yoke::Scan::inclusive, yoke::Sum<int>{}, fine, write);
      });
      check([&] {
        yoke::parallel_blocks(exec, "blocks", yoke::Grid<1>({n / 100}, {100}),
                              [&](yoke::Block<1>& block) {
                                block.for_each([&](yoke::Item<1> item) { term(item.global[0]); });
                              });
      });
    }
  }
}

TEST_CASE("a launch inside a kernel runs on that kernel's thread") {
  const ExecutionSpace inner = yoke::select_space("cpu:3");
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(4);
  for (const ExecutionSpace& outer : {serial(), inner}) {
    Index on_own_thread[6] = {};
    yoke::parallel_for(outer, "outer", 6, [&](Index i) {
      const auto here = [thread = std::this_thread::get_id()](Index) {
        return std::this_thread::get_id() == thread;
      };
      on_own_thread[i] = yoke::parallel_reduce(inner, "inner", n, yoke::Sum<Index>{}, here) +
                         yoke::parallel_scan(inner, "inner", n, yoke::Scan::exclusive,
                                             yoke::Sum<Index>{}, here, [](Index, Index) {});
    });
    for (const Index count : on_own_thread) CHECK(count == 2 * n);
  }
  omp_set_max_active_levels(levels);
}

TEST_CASE("even a short range is spread over the threads") {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  yoke::parallel_for(yoke::select_space("cpu:3"), "costly", 3, [&](Index) {
    const std::lock_guard lock(mutex);
    threads.insert(std::this_thread::get_id());
  });
  CHECK(threads.size() == 3);
}

TEST_CASE("every pattern refuses indices that its kernel would cut") {
  const yoke::Range<1> range({-2}, {300});
  const yoke::Sum<int> sum;
  const auto any = [](auto, auto...) { return 1; };
  CHECK(yoke::parallel_reduce(serial(), "fits", range, sum, [](short) { return 1; }) == 302);
  CHECK(yoke::parallel_reduce(serial(), "fits", range, sum, [](const float&) { return 1; }) == 302);
  CHECK_ERROR("holds only -128 to 127",
              yoke::parallel_reduce(serial(), "r", range, sum, [](signed char) { return 1; }));
  CHECK_ERROR("holds only 0 to 4294967295", yoke::parallel_scan(
                                                serial(), "s", range, yoke::Scan::inclusive, sum,
                                                [](unsigned) { return 1; }, any));
  CHECK_ERROR("holds only 0 to 65535",
              yoke::parallel_scan(serial(), "s", range, yoke::Scan::inclusive, sum, any,
                                  [](unsigned short, auto) {}));
  CHECK_ERROR("dimension 1",
              yoke::parallel_for(serial(), "f", yoke::Range<2>({1, 1 << 25}), [](auto, float) {}));
  CHECK_ERROR(
      "b: block.for_each is given 65536x32768 points",
      yoke::parallel_blocks(serial(), "b", yoke::Grid<1>({1}, {1}), [](yoke::Block<1>& block) {
        block.for_each({65536, 32768}, [](int, int) { throw yoke::Error("it ran"); });
      }));
}

TEST_CASE("a value that each item keeps is as aligned as its type asks") {
  struct alignas(512) Wide {
    int value;
  };
  for (const int items : {1, 3, 40}) {
    int aligned = 0;
    const auto count = [&](yoke::Block<1>& block) {
      auto kept = block.per_item(Wide{1});
      block.for_each([&](yoke::Item<1> item) {
        const volatile auto address = reinterpret_cast<std::uintptr_t>(&kept(item));
        if (address % alignof(Wide) == 0) aligned += kept(item).value;
      });
    };
    yoke::parallel_blocks(yoke::select_space("serial"), "wide", yoke::Grid<1>({1}, {items}), count);
    CHECK(aligned == items);
  }
}

}  // namespace
}  // namespace test
