#include "info.hpp"

#include <iomanip>
#include <ostream>

#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"
#include "yoke/cuda/gemm_kernels.hpp"
#include "yoke/yoke.hpp"

namespace yoke::bench {
namespace {

using detail::bytes_text;
using detail::join;
using detail::number_text;

template <class... Parts>
void field(std::ostream& out, const char* name, const Parts&... parts) {
  out << "  " << std::left << std::setw(20) << name << join(parts...) << '\n';
}

std::string triple_text(const std::array<int, 3>& limits) {
  return join(limits[0], " x ", limits[1], " x ", limits[2]);
}

void print_cpu(std::ostream& out, const CpuInfo& cpu) {
  std::string sets;
  for (const std::string& set : cpu.instruction_sets) sets += join(sets.empty() ? "" : ", ", set);
  const auto cache = [&](std::size_t level) {
    return cpu.cache_bytes.at(level) == 0 ? "unknown" : bytes_text(cpu.cache_bytes.at(level));
  };
  out << "CPU: " << cpu.name << '\n';
  field(out, "cores", cpu.cores);
  field(out, "threads", cpu.threads);
  field(out, "instruction set", cpu.instruction_set, " (available: ", sets, ")");
  field(out, "caches", "L1 ", cache(0), ", L2 ", cache(1), ", L3 ", cache(2));
  field(out, "memory", bytes_text(cpu.memory_bytes));
}

void print_gpu(std::ostream& out, const GpuInfo& gpu) {
  out << "\nGPU " << gpu.device << ": " << gpu.name << '\n';
  field(out, "compute capability", gpu.major, ".", gpu.minor);
  field(out, "SMs", gpu.multiprocessors);
  field(out, "memory", bytes_text(gpu.memory_bytes), ", L2 ", bytes_text(gpu.l2_bytes));
  field(out, "pin bandwidth", number_text(gpu.bytes_per_second / 1e9), " GB/s");
  field(out, "warp size", gpu.warp_size);
  field(out, "block limits", gpu.threads_per_block, " threads, ", triple_text(gpu.block_limits));
  field(out, "grid limits", triple_text(gpu.grid_limits));
  field(out, "shared memory", bytes_text(gpu.shared_bytes_per_block), " per block, ",
        bytes_text(gpu.shared_bytes_per_multiprocessor), " per SM");
  try {
    const ExecutionSpace exec = select_space(join("cuda:", gpu.device));
    const auto kernels = detail::cuda::gemm_kernels_of(exec.backend());
    field(out, "product kernels", kernels.in_general);
    field(out, "  in f64", kernels.for_doubles);
  } catch (const Error& error) {
    field(out, "product kernels", "unknown: ", error.what());
  }
}

}  // namespace

void print_info(std::ostream& out) {
  print_cpu(out, cpu_info());
  const GpuList list = gpu_info();
  if (list.gpus.empty()) out << "\nNo GPU: " << list.why_none << '\n';
  for (const GpuInfo& gpu : list.gpus) print_gpu(out, gpu);

  const ExecutionSpace exec = select_space();
  out << "\nDefault space: " << exec.name();
  if (!list.gpus.empty() && !exec.selection_note().empty()) {
    out << " (" << exec.selection_note() << ")";
  }
  out << '\n';
}

}  // namespace yoke::bench
