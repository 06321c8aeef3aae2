#include "results.hpp"

#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {
namespace {

using detail::number_text;

Row row_of(const Result& result) {
  Row row;
  row.op = result.what.operation->name;
  row.type = to_string(result.what.type);
  row.shape = result.what.shape;
  row.backend = result.backend;
  row.library = result.library;
  row.threads = result.threads;
  row.memory = to_string(result.memory);
  row.math = result.what.math == Math::fast ? "fast" : "exact";
  row.transposes = result.what.transposes();
  row.beta = result.what.beta;
  row.set_time(result.timing.seconds, result.timing.spread, result.bytes, result.flops);
  row.same_bits = result.same_bits;
  row.seconds_with_transfers = result.seconds_with_transfers;
  row.error = result.error;
  return row;
}

}  // namespace

std::string Result::rate_text() const {
  const bool by_flops = what.operation->family->counts_flops;
  return number_text((by_flops ? flops : bytes) / timing.seconds / 1e9) +
         (by_flops ? " GFLOP/s" : " GB/s");
}

Run empty_run(const std::vector<ExecutionSpace>& spaces) {
  const CpuInfo cpu = cpu_info();
  Run run{"This run", {cpu.name, cpu.threads, std::nullopt, cpu.instruction_set}, {}, {}};
  if (const auto gpu = gpu_of(spaces)) run.machine.gpu = gpu->name;
  return run;
}

Run run_of(const std::vector<ExecutionSpace>& spaces, const std::vector<Result>& results) {
  Run run = empty_run(spaces);
  for (const Result& result : results) run.rows.push_back(row_of(result));
  return run;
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
