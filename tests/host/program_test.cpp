#include "program/compare.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/scratch.hpp"
#include "support/support.hpp"

namespace test {
namespace {

namespace bench = yoke::bench;
using bench::Shape;

std::vector<bench::Case> cases_for(std::vector<std::string> operations,
                                   std::optional<std::string> size) {
  static const auto catalogue = bench::built_in_operations();  // Cases point into it.
  return bench::select_cases(catalogue, {std::move(operations), std::move(size), bench::Type::f32},
                             &bench::DefaultSides::without_gpu);
}

TEST_CASE("sizes are read as people type them") {
  for (const char* million : {"1000000", "1e6", "1M", "1000k", "10^6", "0.001G"}) {
    CHECK(bench::parse_shape(million) == Shape{1'000'000});
  }
  CHECK(bench::parse_shape("2^20") == bench::parse_shape("1Mi"));
  CHECK(bench::parse_shape("1.1k") == Shape{1100});
  CHECK(bench::parse_shape("512x256x128") == Shape{512, 256, 128});
  for (const char* bad : {"", "0", "-5", "1.5", "abc", "5x", "x5", "2^", "2^-1", "1e", "nan",
                          "-2^2", "5 ", "1,000"}) {
    CAPTURE(bad);
    CHECK_ERROR("is not a size", bench::parse_shape(bad));
  }
  CHECK_ERROR("too large", bench::parse_shape("2^64"));
}

TEST_CASE("a size is a side, unless beside vectors it can only be a count") {
  CHECK(cases_for({"gemm"}, "9000")[0].shape == Shape{9000, 9000, 9000});
  CHECK(cases_for({"gemm"}, "5x6x7")[0].shape == Shape{5, 6, 7});
  CHECK(cases_for({"gemm", "axpy"}, "256")[0].shape == Shape{256, 256, 256});
  CHECK(cases_for({"gemm", "axpy"}, "1M")[0].shape == Shape{1000, 1000, 1000});
  CHECK_ERROR("axpy takes one number, but 5x6 has 2", cases_for({"axpy"}, "5x6"));
  CHECK_ERROR("unknown operation \"fft\"; use fill, copy", cases_for({"fft"}, {}));
  CHECK(cases_for({"saxpy"}, {})[0].operation->name == "axpy");
  CHECK_ERROR("dgemm is f64, but --type is f32", cases_for({"dgemm"}, {}));
}

TEST_CASE("compare notices one wrong bit, and writes the results file") {
  const bench::Bind rigged = [](bench::Stage& stage, const Shape& shape) {
    const auto x = stage.updated<float>({shape[0]});
    const auto run = [x, exec = stage.exec()] {
      if (exec.kind() == yoke::BackendKind::cpu) x(50) = std::nextafter(x(50), 2.0F);
    };
    return bench::Work{run, 400, 100};
  };
  const std::vector<bench::Operation> catalogue{
      {"rigged", &bench::vector_family, true, rigged, rigged}};
  const ScratchFolder folder;
  folder.write("results.json", "an older file");
  std::ostringstream out;
  CHECK_FALSE(bench::run_compare(
      catalogue,
      {{{}, "100", bench::Type::f32}, {}, MemorySpace::device, {folder.path / "results.json"}},
      out));
  CHECK(contains(out.str(), "Comparing serial with cpu (cuda: no GPU: "));
  CHECK(contains(out.str(), "MISMATCH: cpu:"));

  const auto file = nlohmann::json::parse(std::ifstream(folder.path / "results.json"));
  CHECK(file.at("format") == 1);
  CHECK(file.at("machine").at("cpu") == yoke::cpu_info().name);
  CHECK(file.at("machine").at("threads") == yoke::cpu_info().threads);
  CHECK(file.at("machine").at("gpu").is_null());
  CHECK(file.at("results").at(0).at("same_bits") == true);
  const auto& row = file.at("results").at(1);
  const nlohmann::json fixed{{"op", "rigged"},   {"type", "f32"},     {"shape", {100}},
                             {"backend", "cpu"}, {"library", "yoke"}, {"memory", "host"},
                             {"math", "exact"},  {"same_bits", false}};
  for (const auto& entry : fixed.items()) CHECK(row.at(entry.key()) == entry.value());
  const double seconds = row.at("seconds");
  CHECK(row.at("gbytes_per_s").get<double>() * seconds * 1e9 == doctest::Approx(400));
  CHECK(row.at("gflops_per_s").get<double>() * seconds * 1e9 == doctest::Approx(100));
  CHECK(row.at("spread").get<double>() >= 0);
}

TEST_CASE("a results file that cannot be written is refused before any work") {
  const ScratchFolder folder;
  std::ostringstream out;
  const auto run = [&](const std::string& file) {
    bench::run_compare(bench::built_in_operations(), {{}, {}, MemorySpace::device, {file}}, out);
  };
  CHECK_ERROR("No such file or directory", run(folder.path / "missing" / "results.json"));
  CHECK_ERROR("Is a directory", run(folder.path));
  CHECK(out.str().empty());
}

}  // namespace
}  // namespace test
