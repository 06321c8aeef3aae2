#include "support/support.hpp"

namespace test {
namespace {

using yoke::Trial;

/// `serial`, and the space under test.
yoke::Comparison compare(yoke::detail::FunctionRef<void(Trial&)> function) {
  return yoke::compare(function, {.backends = {"serial", space().name()}, .repeats = 1});
}

TEST_CASE("compare finds equal bits, and times the work apart from the transfers") {
  const std::vector<double> x = Random(1).reals<double>(5000);
  const yoke::Comparison comparison = compare([&](Trial& trial) {
    const auto y = trial.updated("y", yoke::reversed(yoke::view(x)));
    yoke::axpy(trial.exec(), 0.3, trial.input(yoke::view(x)), y);
    yoke::fill(trial.exec(), nan<float>, trial.output<float, 2>("not numbers", {2, 3}));
    trial.result("norm", yoke::norm2(trial.exec(), y));
  });
  CHECK(comparison.same_bits());
  const yoke::BackendReport& report = comparison.backends.at(1);
  CHECK(report.backend == space().name());
  CHECK(report.compared == 5007);
  CHECK(report.seconds > 0);
  CHECK((report.transfer_seconds > 0) == on_gpu());
  CHECK(!contains(comparison.text(), "DIFFER"));
}

TEST_CASE("compare names the first and the largest difference") {
  int calls = 0;
  const yoke::Comparison comparison = compare([&](Trial& trial) {
    const bool second = calls++ >= 2;
    const std::vector<float> a{1, 1, 1, second ? 1 + 0x1p-23F : 1, second ? -0.0F : 0.0F, 1};
    const std::vector<int> b{second ? -3 : 4};
    trial.updated("a", yoke::view<2>(a, {2, 3}));
    trial.updated("b", yoke::view(b));
  });
  CHECK(!comparison.same_bits());
  CHECK(comparison.backends[0].differing == 0);
  const yoke::BackendReport& report = comparison.backends[1];
  CHECK(report.differing == 3);
  CHECK(report.first.array == "a");
  CHECK(report.first.index == std::vector<Index>{1, 0});
  CHECK(report.first.ulps == 1);
  CHECK(report.largest.found == -3);
  INFO(comparison.text());
  CHECK(contains(comparison.text(), "3 of 7 DIFFER"));
  CHECK(contains(comparison.text(), "first:   a(1, 0) is 1.0000001192092896, not 1 (1 ULP)"));
  CHECK(contains(comparison.text(), "largest: b(0) is -3, not 4 (7 ULPs)"));
}

TEST_CASE("compare sees a result that changes from call to call, and a lone NaN") {
  int calls = 0;
  const yoke::Comparison comparison =
      compare([&](Trial& trial) { trial.result("r", ++calls == 4 ? nan<double> : 2.0); });
  CHECK(comparison.backends[1].first.ulps == std::numeric_limits<std::uint64_t>::max());
  CHECK(contains(comparison.text(), "r is nan, not 2\n"));
}

TEST_CASE("compare by default takes every backend, or says why not") {
  const yoke::Comparison comparison = yoke::compare([](Trial& trial) { trial.result("one", 1); });
  CHECK(comparison.backends.size() == (comparison.note.empty() ? 3 : 2));
  CHECK(comparison.note.empty() == !yoke::gpu_info().gpus.empty());
}

TEST_CASE("compare refuses what it cannot compare") {
  Index size = 0;
  CHECK_ERROR("names nothing to compare", compare([](Trial&) {}));
  CHECK_ERROR("are \"y\" (2, f32), but at first they were \"y\" (1, f32)",
              compare([&](Trial& trial) { trial.output<float>("y", {++size}); }));
  CHECK_ERROR("unknown backend", yoke::compare([](Trial&) {}, {.backends = {"tpu"}}));
  CHECK_ERROR("repeats is 0", yoke::compare([](Trial&) {}, {.backends = {}, .repeats = 0}));
}

}  // namespace
}  // namespace test
