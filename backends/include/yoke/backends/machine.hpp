#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "yoke/core/abi.hpp"

namespace yoke {

struct CpuInfo {
  std::string name;
  int cores;                    ///< Physical cores that this process may run on.
  int threads;                  ///< What `select_space("cpu")` uses.
  std::string instruction_set;  ///< What a new `cpu` space uses.
  detail::PlainVector<std::string> instruction_sets;  ///< What YOKE_ISA accepts here, best first.
  std::array<std::size_t, 3> cache_bytes;  ///< One L1 data, L2 and L3 cache; 0 if unknown.
  std::size_t memory_bytes;                ///< The RAM, or the cgroup's limit if that is less.
};

struct GpuInfo {
  int device;
  std::string name;
  int major;  ///< The compute capability.
  int minor;
  int multiprocessors;
  std::size_t memory_bytes;
  std::size_t l2_bytes;
  double bytes_per_second;  ///< Pin bandwidth: the memory clock times the bus width.
  int warp_size;
  int threads_per_block;
  std::array<int, 3> block_limits;
  std::array<int, 3> grid_limits;
  std::size_t shared_bytes_per_block;
  std::size_t shared_bytes_per_multiprocessor;
};

struct GpuList {
  detail::PlainVector<GpuInfo> gpus;
  std::string why_none;  ///< Set when `gpus` is empty.
};

/// Describes the CPU. Throws if YOKE_ISA names an instruction set that it lacks.
CpuInfo cpu_info();

/// Describes each GPU that the driver shows, or says why there is none.
GpuList gpu_info();

}  // namespace yoke
