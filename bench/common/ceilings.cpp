#include "ceilings.hpp"

#include <algorithm>

#include "timing.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/backends/probes.hpp"
#include "yoke/yoke.hpp"

namespace yoke::bench {
namespace {

using detail::Traffic;

constexpr double seconds_per_probe = 0.08;

/// Several times the last cache, and a small part of the memory.
Index probe_doubles(const ExecutionSpace& exec, std::size_t most_bytes) {
  constexpr std::size_t mebibyte = 1 << 20;
  std::size_t bytes = most_bytes;
  if (exec.kind() == BackendKind::cuda) {
    for (const GpuInfo& gpu : gpu_info().gpus) bytes = std::min(bytes, gpu.memory_bytes / 8);
  } else {
    const CpuInfo cpu = cpu_info();
    bytes =
        std::min({bytes, std::max(8 * cpu.cache_bytes[2], 256 * mebibyte), cpu.memory_bytes / 8});
  }
  return static_cast<Index>(std::max(bytes / mebibyte, std::size_t{1}) * mebibyte / sizeof(double));
}

double bandwidth(const ExecutionSpace& exec, std::size_t most_bytes) {
  Array<double> data(uninitialized, exec, {probe_doubles(exec, most_bytes)}, "bandwidth probe");
  fill(exec, 0.7, data);
  const auto rate = [&](Traffic traffic, int transfers) {
    const auto pass = [&] {
      exec.backend().kernels().probes->memory(exec.backend(), data.data(), data.size(), traffic);
    };
    return static_cast<double>(data.size()) * sizeof(double) * transfers /
           measure(exec, pass, seconds_per_probe / 2).seconds;
  };
  return std::max({rate(Traffic::read, 1), rate(Traffic::write, 1), rate(Traffic::update, 2),
                   rate(Traffic::update_in_one_stream, 2)});
}

double flops(const ExecutionSpace& exec, double (*arithmetic)(detail::Backend&)) {
  double operations = 0;
  const auto probe = [&] { operations = arithmetic(exec.backend()); };
  const double seconds = measure(exec, probe, seconds_per_probe).seconds;
  return operations / seconds;
}

}  // namespace

Ceilings measure_ceilings(const ExecutionSpace& exec, std::size_t most_bytes) {
  const ExecutionSpace probed =
      exec.backend().kernels().probes == nullptr ? select_space("cpu:1") : exec;
  const detail::Probes& probes = *probed.backend().kernels().probes;
  const Ceilings ceilings{bandwidth(probed, most_bytes), flops(probed, probes.float_arithmetic),
                          flops(probed, probes.double_arithmetic)};
  probed.release_cached_memory();
  return ceilings;
}

}  // namespace yoke::bench
