#include "ceilings.hpp"

#include <algorithm>

#include "timing.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/yoke.hpp"

namespace yoke::bench {
namespace {

constexpr double seconds_per_probe = 0.08;

/// Several times the last cache, and a small part of the memory.
Index probe_doubles(const ExecutionSpace& exec) {
  constexpr std::size_t mebibyte = 1 << 20;
  std::size_t bytes = 0;
  if (exec.kind() == BackendKind::cuda) {
    bytes = 1024 * mebibyte;
    for (const GpuInfo& gpu : gpu_info().gpus) bytes = std::min(bytes, gpu.memory_bytes / 8);
  } else {
    const CpuInfo cpu = cpu_info();
    bytes = std::min(std::max(8 * cpu.cache_bytes[2], 256 * mebibyte),
                     std::min(cpu.memory_bytes / 8, 1024 * mebibyte));
  }
  return static_cast<Index>(bytes / mebibyte * mebibyte / sizeof(double));
}

double bandwidth(const ExecutionSpace& exec) {
  Array<double> data(uninitialized, exec, {probe_doubles(exec)}, "bandwidth probe");
  fill(exec, 0.7, data);
  const auto rate = [&](bool write) {
    const auto pass = [&] {
      exec.backend().kernels().memory_probe(exec.backend(), data.data(), data.size(), write);
    };
    return static_cast<double>(data.size()) * sizeof(double) * (write ? 2 : 1) /
           measure(exec, pass, seconds_per_probe).seconds;
  };
  return std::max(rate(false), rate(true));
}

template <class T>
double flops(const ExecutionSpace& exec) {
  double operations = 0;
  const auto probe = [&] {
    operations = exec.backend().kernels().of<T>().arithmetic_probe(exec.backend());
  };
  const double seconds = measure(exec, probe, seconds_per_probe).seconds;
  return operations / seconds;
}

}  // namespace

Ceilings measure_ceilings(const ExecutionSpace& exec) {
  const ExecutionSpace probed =
      exec.backend().kernels().memory_probe == nullptr ? select_space("cpu:1") : exec;
  const Ceilings ceilings{bandwidth(probed), flops<float>(probed), flops<double>(probed)};
  probed.release_cached_memory();
  return ceilings;
}

}  // namespace yoke::bench
