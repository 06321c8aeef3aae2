#include "stress.hpp"

#include <algorithm>
#include <thread>

namespace test {
namespace {

TEST_CASE("random programs on several queues have serial's bits") {
  for (Index seed = first_seed(); seed < first_seed() + scaled(40); ++seed) {
    INFO("seed ", seed);
    const std::vector<double> expected = run_random_program(serial(), seed, 3);
    REQUIRE(std::all_of(expected.begin(), expected.end(),
                        [](double value) { return std::isfinite(value); }));
    REQUIRE(first_difference(run_random_program(space(), seed, 3), expected) == -1);
  }
}

/// Each thread takes its space from `choose`.
void check_threads(ExecutionSpace (*choose)()) {
  constexpr int count = 8;
  std::vector<Index> failed_seeds(count, -1);
  {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int id = 0; id < count; ++id) {
      threads.emplace_back([&, id] {
        const ExecutionSpace exec = choose();
        for (Index round = 0; round < scaled(3); ++round) {
          const Index seed = first_seed() + round * count + id;
          if (first_difference(run_random_program(exec, seed, 1),
                               run_random_program(serial(), seed, 1)) != -1)
            failed_seeds[id] = seed;
        }
      });
    }
  }
  for (const Index failed_seed : failed_seeds) CHECK(failed_seed == -1);
}

TEST_CASE("eight threads share one space") {
  check_threads([] { return space(); });
}

TEST_CASE("eight threads have a space each") {
  check_threads([] { return yoke::select_space(); });
}

}  // namespace
}  // namespace test
