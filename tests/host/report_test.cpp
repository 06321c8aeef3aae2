#include <fcntl.h>

#include <sstream>

#include "common/results_file.hpp"
#include "lab/lab.hpp"
#include "lab/room.hpp"
#include "report/csv.hpp"
#include "report/outputs.hpp"
#include "report/page.hpp"
#include "report/ruler.hpp"
#include "support/scratch.hpp"
#include "support/support.hpp"
#include "yoke/core/output_file.hpp"

namespace test {
namespace {

namespace bench = yoke::bench;

/// Only the keys that every format-1 file has.
const std::string sample = R"({"format": 1, "machine": {"cpu": "Xeon", "threads": 16, "gpu": null},
 "results": [{"op": "axpy", "type": "f32", "shape": [1024], "backend": "cpu", "library": "yoke",
  "memory": "host", "math": "exact", "seconds": 7.5e-4, "spread": 0.01, "gbytes_per_s": 4300,
  "gflops_per_s": 716, "same_bits": true}]}
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string text_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

/// A SAXPY sweep from 2^15 up, with these times in microseconds.
void add_sweep(bench::Run& run, const char* backend, const std::vector<double>& times,
               double transfers = 0) {
  Index length = 1 << 15;
  for (const double time : times) {
    bench::Row& row = run.rows.emplace_back();
    row.experiment = "size";
    row.op = "axpy";
    row.backend = backend;
    row.shape = {length};
    row.set_time(time * 1e-6, 0, 12 * static_cast<double>(length), 0);
    if (transfers > 0) row.seconds_with_transfers = (time + transfers) * 1e-6;
    length *= 2;
  }
}

TEST_CASE("a results file loads with a byte-order mark, CRLF and unknown keys") {
  const ScratchFolder folder;
  const auto reread = [&](const std::string& text) {
    folder.write("node.json", text);
    return bench::results_text(bench::read_results(folder.path / "node.json"));
  };
  const std::string plain = reread(sample);
  CHECK(contains(plain, R"("gbytes_per_s":4300.0,"gflops_per_s":716.0,"same_bits":true)"));
  CHECK(reread(plain) == plain);
  CHECK(reread("\xef\xbb\xbf" + replaced(sample, "\n", "\r\n")) == plain);
  CHECK(reread(replaced(sample, "{", R"({"later": [{"a": null}], )")) == plain);
  std::string wide = "\xff\xfe";
  for (const char letter : sample) wide.append({letter, '\0'});
  CHECK(reread(wide) == plain);
}

TEST_CASE("a bad results file is named with its fault, and the old page survives") {
  const ScratchFolder folder;
  const std::string good = folder.path / "good.json";
  const std::string bad = folder.path / "bad.json";
  const bench::OutputFiles outputs{.html = folder.path / "page.html",
                                   .csv = folder.path / "rows.csv"};
  folder.write("good.json", sample);
  folder.write("page.html", "old page");
  const auto report = [&](const std::string& text) {
    folder.write("bad.json", text);
    bench::run_report({good, bad}, outputs);
  };
  for (std::size_t kept = 1; kept + 1 < sample.size(); ++kept) {
    CAPTURE(kept);
    CHECK_ERROR("truncated", report(sample.substr(0, kept)));
  }
  CHECK_ERROR("bad.json\": it is empty", report(""));
  CHECK_ERROR("not JSON", report("op,seconds"));
  CHECK_ERROR("format 2, which is newer", report(R"({"format": 2, "results": 7})"));
  CHECK_ERROR("not a results file", report("{}"));
  CHECK_ERROR("it is a JSON array", report(std::string(100'000, '[') + std::string(100'000, ']')));
  CHECK_ERROR("results[0].seconds is a JSON string",
              report(replaced(sample, "7.5e-4", "\"fast\"")));
  CHECK_ERROR("results[0].seconds is 0", report(replaced(sample, "7.5e-4", "0")));
  CHECK_ERROR("results[0].shape[0] is -1", report(replaced(sample, "1024", "-1")));
  CHECK_ERROR("results[0].op is missing", report(replaced(sample, "\"op\"", "\"po\"")));
  CHECK_ERROR("number overflow", report(replaced(sample, "4300", "1e999")));
  std::filesystem::resize_file(bad, (64 << 20) + 1);
  CHECK_ERROR("over 64 MiB", bench::run_report({bad}, outputs));
  CHECK_ERROR("No such file", bench::run_report({folder.path / "none.json"}, outputs));
  CHECK_ERROR("Is a directory", bench::run_report({folder.path}, outputs));
  CHECK(text_of(folder.path / "page.html") == "old page");
  CHECK_FALSE(std::filesystem::exists(folder.path / "rows.csv"));

  CHECK_ERROR("named like a results file", bench::run_report({bad}, {.csv = good}));
  std::filesystem::create_symlink(good, folder.path / "link");
  CHECK_ERROR("also an input", bench::run_report({good}, {.html = folder.path / "link"}));
  CHECK_ERROR("another output",
              bench::run_report({good}, {.html = outputs.csv, .csv = outputs.csv}));
  CHECK(text_of(good) == sample);

  folder.write("other/good.json", sample);
  bench::run_report({good, folder.path / "other/good.json"}, outputs);
  CHECK(contains(text_of(folder.path / "page.html"), "CPU of other/good is 1.00× as fast"));
}

TEST_CASE("a results file is judged row by row, and its values are counted") {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text) {
    folder.write("node.json", text);
    return bench::read_results(folder.path / "node.json");
  };
  std::string many;
  for (int i = 0; i < 1 << 20; ++i) many += "{},";
  CHECK_ERROR("results[0].op is missing", read(R"({"format": 1, "results": [)" + many));
  CHECK_ERROR("format 2", read(R"({"results": [)" + many + R"({}], "format": 2})"));
  CHECK_ERROR("over 1048576 values", read(R"({"format": 1, "notes": [)" + many + "{}]}"));
  CHECK_ERROR("over 1048576 values", read(std::string(1 << 21, '[')));
  CHECK_ERROR("results is missing", read(replaced(sample, "results", "rows")));
}

TEST_CASE("an output keeps its mode and its links, and continues a file that is open") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const fs::path file = folder.path / "rows.csv";
  folder.write("rows.csv", "old");
  for (const fs::perms mode : {fs::perms{0600}, fs::perms{0664}}) {
    fs::permissions(file, mode);
    yoke::detail::replace_file("--csv", file, "new");
    CHECK(fs::status(file).permissions() == mode);
  }
  fs::create_hard_link(file, folder.path / "twin.csv");
  yoke::detail::replace_file("--csv", file, "for both\n");
  CHECK(text_of(folder.path / "twin.csv") == "for both\n");

  fs::create_symlink("not-yet.csv", folder.path / "link.csv");
  yoke::detail::replace_file("--csv", folder.path / "link.csv", "through");
  CHECK(text_of(folder.path / "not-yet.csv") == "through");

  const int log = open(file.c_str(), O_WRONLY | O_APPEND);
  yoke::detail::replace_file("--csv", "/dev/fd/" + std::to_string(log), "more\n");
  close(log);
  CHECK(text_of(file) == "for both\nmore\n");
  CHECK(std::distance(fs::directory_iterator(folder.path), {}) == 4);
}

TEST_CASE("the crossover is the size from which the GPU stays ahead") {
  std::vector<bench::Run> runs(1);
  runs[0].name = "node";
  add_sweep(runs[0], "cpu", {4, 2, 4, 8, 16});
  add_sweep(runs[0], "cuda", {3, 3, 3, 3, 3}, 20);
  CHECK(contains(
      bench::page_text(runs),
      "SAXPY: the GPU overtakes the CPU at 2^17 elements. With transfers it is still behind the CPU at 2^19 elements."));

  runs.emplace_back().name = "laptop";
  add_sweep(runs[1], "cpu", {5, 10, 20, 40});
  CHECK(contains(
      bench::page_text(runs),
      "the GPU of node is already ahead of the CPU of laptop at 2^15 elements. With transfers it overtakes the CPU of laptop at 2^18 elements."));
  CHECK(contains(bench::page_text({runs[1]}), "the CPU peaks at 78.6 GB/s"));
  runs[1].rows[0].same_bits = false;
  CHECK(contains(bench::page_text(runs), "1 of 1 checked results had the wrong bits"));
}

TEST_CASE("names stay text in the CSV") {
  bench::Run run{"=1+1", {"say \"hi\",\nthere", 4, " @SUM(A1)", ""}, {}, {}};
  add_sweep(run, "-cpu", {2});
  run.rows[0].shape = {2, 3};
  const std::string csv = bench::csv_text({run});
  CHECK(csv.starts_with("file,cpu,gpu,experiment,"));
  CHECK(csv.ends_with(
      "\r\n\"'=1+1\",\"say \"\"hi\"\",\nthere\",\"' @SUM(A1)\",\"size\",\"\",,\"axpy\",\"\",2x3,"
      "\"'-cpu\",\"yoke\",,\"\",\"exact\",\"NN\",0,2e-06,0,196.608,0,,,,\r\n"));
}

TEST_CASE("no row that loads puts a NaN or an infinity in the page") {
  const bench::Run real = bench::read_results(YOKE_KEPT_RESULTS);
  Random random(5);
  for (int round = 0; round < 12; ++round) {
    bench::Run run = real;
    const Index kept = random.pick<Index>({1, 5, 30});
    std::erase_if(run.rows, [&](const bench::Row&) { return random.integer(1, kept) != 1; });
    const auto spoil = [&](auto& value, const auto& choice) {
      if (random.integer(0, 3) == 0) value = choice;
    };
    for (bench::Row& row : run.rows) {
      spoil(row.seconds, random.pick({1e-18, 1e18}));
      spoil(row.gbytes_per_s, random.pick({0.0, 5e-324, 1e18}));
      spoil(row.gflops_per_s, random.pick({0.0, 5e-324, 1e18}));
      spoil(row.parameter, random.pick<std::optional<double>>({std::nullopt, 0.0, 1e18}));
      spoil(row.threads, random.pick<std::optional<Index>>({std::nullopt, 0, 1}));
      spoil(row.shape, random.pick<bench::Shape>({{}, {0}}));
      spoil(row.experiment, random.pick({"", "later"}));
    }
    const std::string page = bench::page_text({run});
    for (const char* bad : {"nan", "inf"})
      CHECK_MESSAGE(!contains(page, bad), page.substr(page.find(bad) - 80, 160));
  }
}

TEST_CASE("a ruler ends on round numbers") {
  const bench::Ruler decades(bench::Scale::log10, 3, 4300, 0, 400);
  CHECK(decades.ticks() == std::vector<double>{1, 10, 100, 1000, 10000});
  CHECK(decades.pixel(100) == doctest::Approx(200));
  const bench::Ruler plain(bench::Scale::linear, 70, 87, 100, 0);
  CHECK(plain.ticks() == std::vector<double>{0, 20, 40, 60, 80, 100});
  CHECK(plain.pixel(75) == doctest::Approx(25));
}

TEST_CASE("the lab notices one wrong element") {
  bench::Lab lab(yoke::select_space("cpu"), std::nullopt, 4096, [](const std::string&) {});
  const auto rows = lab.conduct("rigged", [](bench::Lab& in) {
    const auto bind = [](Index count) {
      return [count](bench::Stage& stage) {
        const auto x = yoke::slice(stage.updated<float>({100}), yoke::between(0, count));
        return bench::Work{[x, exec = stage.exec()] { yoke::scale(exec, -1, x); }, 1, 1};
      };
    };
    for (const Index count : {100, 99}) {
      in.run(in.cpu(), {"negate", bench::Type::f32, {100}}, bind(count), in.expected(bind(100), 0));
    }
  });
  CHECK(rows.at(0).same_bits == true);
  CHECK(rows.at(1).same_bits == false);
}

TEST_CASE("the lab's room is the least that the system and the cgroups allow") {
  const ScratchFolder root;
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  CHECK(bench::available_memory(root.path) == 8'192'000);
  root.write("sys/fs/cgroup/job/memory.max", "5000000\n");
  CHECK(bench::available_memory(root.path) == 5'000'000);
  root.write("proc/self/cgroup", "4:cpu:/\n3:memory:/old\n");
  root.write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "4000000\n");
  CHECK(bench::available_memory(root.path) == 4'000'000);
}

}  // namespace
}  // namespace test
