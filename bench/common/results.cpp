#include "results.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {
namespace {

using detail::number_text;

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json(nullptr);
}

Json to_json(const Result& result) {
  const double seconds = result.timing.seconds;
  return {{"op", result.what.operation->name},
          {"type", to_string(result.what.type)},
          {"shape", result.what.shape},
          {"backend", result.backend},
          {"library", result.library},
          {"threads", result.threads},
          {"memory", to_string(result.memory)},
          {"math", result.what.math == Math::fast ? "fast" : "exact"},
          {"transposes", result.what.transposes()},
          {"beta", result.what.beta},
          {"seconds", seconds},
          {"spread", result.timing.spread},
          {"gbytes_per_s", result.bytes / seconds / 1e9},
          {"gflops_per_s", result.flops / seconds / 1e9},
          {"same_bits", or_null(result.same_bits)},
          {"seconds_with_transfers", or_null(result.seconds_with_transfers)},
          {"error", or_null(result.error)}};
}

[[noreturn]] void cannot_write(const fs::path& file, int error) {
  detail::fail("--json: cannot write ", file, ": ", std::generic_category().message(error));
}

/// A pipe or a device, such as /dev/stdout, is written in place.
bool is_special(const fs::path& file) { return fs::exists(file) && !fs::is_regular_file(file); }

}  // namespace

std::string Result::rate_text() const {
  const bool by_flops = what.operation->family->counts_flops;
  return number_text((by_flops ? flops : bytes) / timing.seconds / 1e9) +
         (by_flops ? " GFLOP/s" : " GB/s");
}

void check_writable(const fs::path& file) {
  if (file.empty()) cannot_write(file, ENOENT);
  if (fs::is_directory(file)) cannot_write(file, EISDIR);
  if (fs::exists(file) && access(file.c_str(), W_OK) != 0) cannot_write(file, errno);
  if (is_special(file)) return;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path() / ".";
  if (access(folder.c_str(), W_OK) != 0) cannot_write(file, errno);
}

void write_results(const fs::path& file, const std::vector<ExecutionSpace>& spaces,
                   const std::vector<Result>& results) {
  const CpuInfo cpu = cpu_info();
  const auto gpu = gpu_of(spaces);
  Json document{{"format", format_version},
                {"machine",
                 {{"cpu", cpu.name},
                  {"threads", cpu.threads},
                  {"gpu", gpu ? Json(gpu->name) : Json(nullptr)},
                  {"instruction_set", cpu.instruction_set}}},
                {"results", Json::array()}};
  for (const Result& result : results) document["results"].push_back(to_json(result));

  const bool in_place = is_special(file);
  const fs::path target = in_place ? file : fs::weakly_canonical(file);
  const fs::path draft =
      in_place ? target : fs::path(detail::join(target.string(), ".", getpid(), ".part"));
  std::ofstream out(draft);
  out << document.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
  out.close();
  if (!out) {
    const int error = errno;
    if (!in_place) fs::remove(draft);
    cannot_write(file, error);
  }
  if (!in_place) fs::rename(draft, target);
}

std::optional<GpuInfo> gpu_of(const std::vector<ExecutionSpace>& spaces) {
  const std::vector<GpuInfo> gpus = gpu_info().gpus;
  for (const ExecutionSpace& exec : spaces) {
    for (const GpuInfo& gpu : gpus) {
      if (exec.name() == detail::join("cuda:", gpu.device)) return gpu;
    }
  }
  return gpus.empty() ? std::nullopt : std::optional(gpus.front());
}

}  // namespace yoke::bench
