#include <algorithm>
#include <thread>

#include "support/support.hpp"

namespace test {
namespace {

void add_to_each(const ExecutionSpace& exec, View<float> x, float amount) {
  yoke::parallel_for(exec, "add", x.size(), YOKE_KERNEL((Index i) { x(i) += amount; }));
}

void running_sums(const ExecutionSpace& exec, View<float> x) {
  yoke::parallel_scan(exec, "sums", yoke::Scan::inclusive, yoke::Sum<float>{}, x, x,
                      yoke::no_total);
}

TEST_CASE("events order queues and tell the time") {
  const ExecutionSpace other = space().new_queue();
  Array<float> x(space(), {1'000'000});
  const yoke::Event start = space().mark();
  for (int i = 0; i < 8; ++i) add_to_each(space(), x.view(), 1);
  const yoke::Event end = space().mark();
  other.wait_for(end);
  CHECK(yoke::sum(other, x) == 8'000'000);
  CHECK(end.done());
  CHECK(yoke::seconds_between(start, end) > 0);
  CHECK(yoke::seconds_between(start, start) == 0);
  if (on_gpu()) CHECK_ERROR("different processors", yoke::seconds_between(serial().mark(), end));
}

TEST_CASE("a recording runs only when replayed, on what memory holds then") {
  Array<float> x = upload<float>({1, 2, 3});
  Array<float> y(space(), {3});
  Array<float, 0> total(space(), {});
  float amount = 1;
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    add_to_each(space(), x.view(), amount);
    yoke::copy(space(), x, y);
    running_sums(space(), y.view());
    yoke::sum(space(), y, total);
  });
  amount = 100;
  CHECK(holds(x, {1, 2, 3}));
  step.replay();
  step.replay();
  CHECK(holds(y, {3, 7, 12}));
  CHECK(holds(total, {22}));
  yoke::fill(space(), 0, x);
  step.replay();
  CHECK(holds(total, {6}));
}

TEST_CASE("a recording keeps its workspace and its temporaries") {
  constexpr Index k = 8192;  // The product is split, and takes workspace.
  Array<float, 2> c(space(), {2, 2});
  Array<int> marks(space(), {4});
  const yoke::Recording step = yoke::record(space(), "product", [&] {
    Array<float, 2> ones(yoke::uninitialized, space(), {2, k});
    yoke::fill(space(), 1, ones);
    yoke::gemm(space(), 1, ones, yoke::transposed(ones), 1, c);
    yoke::fill(space(), 5, marks);
  });
  const auto bystander = upload(std::vector<float>(2 * k, 9));
  step.replay();
  step.replay();
  CHECK(holds(c, std::vector<float>(4, 2 * k)));
  CHECK(holds(marks, {5, 5, 5, 5}));
  CHECK(holds(bystander, std::vector<float>(2 * k, 9)));
}

TEST_CASE("what would wait cannot be recorded, and the space still works") {
  Array<float> x = upload<float>({1, 2});
  const auto record = [&](yoke::detail::FunctionRef<void()> work) {
    yoke::record(space(), "step", [&] {
      add_to_each(space(), x.view(), 1);
      work();
    });
  };
  const yoke::Recording empty = yoke::record(space(), "empty", [] {});
  empty.replay();
  CHECK_ERROR("fence: waiting cannot be recorded", record([] { space().fence(); }));
  CHECK_ERROR("sum: a returned value", record([&] { yoke::sum(space(), x); }));
  CHECK_ERROR("making a zeroed array", record([] { Array<float>(space(), {1}); }));
  CHECK_ERROR("mark: an event", record([] { space().mark(); }));
  CHECK_ERROR("empty: replaying", record([&] { empty.replay(); }));
  CHECK_ERROR("another recording", record([] { yoke::record(space(), "inner", [] {}); }));
  if (on_gpu()) CHECK_ERROR("pageable memory cannot be recorded", record([&] { download(x); }));
  CHECK(holds(x, {1, 2}));
}

TEST_CASE("prefetch changes no value") {
  Array<float> x(space(), {100'000}, "x", MemorySpace::unified);
  std::fill_n(x.data(), x.size(), 2.0F);
  yoke::prefetch(space(), yoke::reversed(x));
  add_to_each(space(), x.view(), 1);
  yoke::prefetch(space(), x, MemorySpace::host);
  space().fence();
  CHECK(std::count(x.data(), x.data() + x.size(), 3.0F) == x.size());
}

TEST_CASE("threads may launch on one space at once") {
  constexpr Index n = 30'000;
  float totals[4] = {};
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([&totals, t] {
      for (int round = 0; round < 10; ++round) {
        Array<float> x(space(), {n});
        add_to_each(space(), x.view(), static_cast<float>(t));
        running_sums(space(), x.view());
        totals[t] += yoke::maximum(space(), x);
      }
    });
  }
  threads.clear();
  for (int t = 0; t < 4; ++t) CHECK(totals[t] == static_cast<float>(10 * n * t));
}

TEST_CASE("threads may replay a recording while others scan") {
  constexpr Index n = 30'000;
  const auto count_up = [](View<float> x) {
    yoke::fill(space(), 1, x);
    running_sums(space(), x);
  };
  Array<float> ones = upload(std::vector<float>(n, 1));
  Array<float> recorded(space(), {n});
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    yoke::parallel_scan(space(), "sums", yoke::Scan::inclusive, yoke::Sum<float>{}, ones, recorded,
                        yoke::no_total);
  });
  Array<float> direct(space(), {n});
  const std::jthread replayer([&] {
    for (int round = 0; round < 30; ++round) step.replay();
  });
  for (int round = 0; round < 30; ++round) {
    count_up(direct.view());
    CHECK(yoke::maximum(space(), direct) == n);
  }
}

TEST_CASE("asking whether an event is done lets its work run") {
  Array<float> x(space(), {10}, "x", MemorySpace::pinned);
  add_to_each(space(), x.view(), 2);
  for (const yoke::Event added = space().mark(); !added.done();) std::this_thread::yield();
  CHECK(x.view()(9) == 2);
}

TEST_CASE("work on another queue cannot be recorded") {
  const ExecutionSpace other = space().new_queue();
  Array<float> x = upload<float>({1, 2}, other);
  const yoke::Recording doubling =
      yoke::record(other, "doubling", [&] { yoke::scale(other, 2, x); });
  const auto record = [](yoke::detail::FunctionRef<void()> work) {
    yoke::record(space(), "step", work);
  };
  constexpr const char* reason = "another queue is being recorded";
  CHECK_ERROR(reason, record([&] { yoke::scale(other, 2, x); }));
  CHECK_ERROR(reason, record([&] { add_to_each(other, x.view(), 1); }));
  CHECK_ERROR(reason, record([&] { yoke::sum(other, x); }));
  CHECK_ERROR(reason, record([&] { doubling.replay(); }));
  CHECK_ERROR(reason, record([&] { Array<float>(other, {1}); }));
  record([&] { std::thread([&] { doubling.replay(); }).join(); });  // That thread records nothing.
  CHECK(download(x, other) == std::vector<float>{2, 4});
}

TEST_CASE("a recording keeps the arrays made or freed in it, on any queue") {
  constexpr Index n = 1000;
  const ExecutionSpace other = space().new_queue();
  Array<float> outlasting;
  Array<float> earlier(other, {n});
  other.fence();
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    outlasting = Array<float>(yoke::uninitialized, space(), {n});
    Array<float> borrowed(yoke::uninitialized, other, {n});
    for (Array<float>* array : {&outlasting, &borrowed, &earlier}) yoke::fill(space(), 7, *array);
    earlier = {};
  });
  step.replay();
  CHECK(yoke::sum(space(), outlasting) == 7 * n);
  outlasting = {};
  other.fence();
  std::vector<Array<float>> later;
  later.reserve(20);
  for (int i = 0; i < 20; ++i) later.emplace_back(space(), yoke::Extents<1>{n});
  step.replay();
  for (const auto& zeros : later) CHECK(yoke::sum(space(), zeros) == 0);
}

TEST_CASE("an array keeps none of the other queues that used it, but waits for their work") {
  Array<float> total(space(), {1});
  std::weak_ptr<yoke::detail::Backend> last;
  const auto ones = upload<float>({1});
  space().fence();
  for (int i = 0; i < 50; ++i) {
    const ExecutionSpace step = space().new_queue();
    ones.used_on(step);
    total.used_on(step);
    yoke::axpy(step, 1, ones, total);
    last = step.backend().weak_from_this();
  }
  CHECK(last.expired());
  CHECK(holds(total, {50}));
}

}  // namespace
}  // namespace test
