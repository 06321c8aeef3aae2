#include "device.hpp"

#include <array>
#include <mutex>

#include "access_reports.hpp"
#include "kernels.hpp"
#include "yoke/backends/gpu_rules.hpp"
#include "yoke/core/message.hpp"

namespace yoke {
namespace detail::cuda {

bool is_sticky(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorAssert:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorMpsClientTerminated:
    case cudaErrorExternalDevice:
    case cudaErrorNvlinkUncorrectable:
#if CUDART_VERSION >= 12080
    case cudaErrorContained:
    case cudaErrorTensorMemoryLeak:
#endif
    case cudaErrorECCUncorrectable: return true;
    default: return false;
  }
}

namespace {

std::string version_text(int version) { return join(version / 1000, ".", version % 1000 / 10); }

/// The number of GPUs, or 0 with the reason in `why_none`.
int count_devices(std::string& why_none) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (worked(status) && count > 0) return count;

  int driver = 0;
  worked(cudaDriverGetVersion(&driver));
  if (driver == 0 || status == cudaErrorStubLibrary) {
    why_none = "no NVIDIA driver is installed";
  } else if (status == cudaErrorInsufficientDriver) {
    why_none = join("the NVIDIA driver supports CUDA ", version_text(driver),
                    ", but yoke was built with CUDA ", version_text(CUDART_VERSION));
  } else if (status == cudaErrorNoDevice || status == cudaSuccess) {
    why_none = "the NVIDIA driver shows no device (CUDA_VISIBLE_DEVICES can hide them)";
  } else {
    why_none = join("CUDA did not start: ", cudaGetErrorString(status));
  }
  return 0;
}

GpuInfo describe(int ordinal) {
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, ordinal), "cuda");
  int kilohertz = 0;
  worked(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, ordinal));
  constexpr double transfers_per_clock = 2;
  return {.device = ordinal,
          .name = gpu.name,
          .major = gpu.major,
          .minor = gpu.minor,
          .multiprocessors = gpu.multiProcessorCount,
          .memory_bytes = gpu.totalGlobalMem,
          .l2_bytes = static_cast<std::size_t>(gpu.l2CacheSize),
          .bytes_per_second = transfers_per_clock * 1e3 * kilohertz * gpu.memoryBusWidth / 8,
          .warp_size = gpu.warpSize,
          .threads_per_block = gpu.maxThreadsPerBlock,
          .block_limits = std::to_array(gpu.maxThreadsDim),
          .grid_limits = std::to_array(gpu.maxGridSize),
          .shared_bytes_per_block = gpu.sharedMemPerBlockOptin,
          .shared_bytes_per_multiprocessor = gpu.sharedMemPerMultiprocessor};
}

void check_runnable(const GpuInfo& gpu) {
  const DeviceScope scope(gpu.device);
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, any_kernel());
  if (worked(status)) return;
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    refuse_architecture("cuda", gpu, "yoke", YOKE_CUDA_ARCHITECTURES);
  }
  fail<NoGpu>("cuda: ", gpu.name, " is not usable: ", cudaGetErrorString(status));
}

bool has(const GpuInfo& gpu, cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, gpu.device), "cuda");
  return value != 0;
}

}  // namespace

Device::Device(GpuInfo description)
    : info(std::move(description)),
      shares_unified_memory(has(info, cudaDevAttrConcurrentManagedAccess)),
      reads_pageable_memory(has(info, cudaDevAttrPageableMemoryAccess)),
      pools(static_cast<std::int16_t>(info.device), info.memory_bytes, [&](MemorySpace space) {
        return make_allocator(info, has(info, cudaDevAttrIntegrated), space);
      }) {}

void refuse_architecture(const std::string& operation, const GpuInfo& gpu, const char* subject,
                         const std::string& built) {
  fail<NoGpu>(operation, ": ", gpu.name, " has compute capability ", gpu.major, ".", gpu.minor,
              ", but ", subject, " was built for ", built,
              "; rebuild with -DCMAKE_CUDA_ARCHITECTURES=", gpu.major, gpu.minor);
}

Device& open_device(std::optional<int> ordinal) {
  const DefaultFloatMode mode;  // The driver does arithmetic as it starts.
  std::string why_none;
  const int count = count_devices(why_none);
  if (count == 0) fail<NoGpu>("cuda: no GPU: ", why_none);
  int chosen = ordinal.value_or(0);
  if (!ordinal) check(cudaGetDevice(&chosen), "cuda");
  if (chosen >= count) {
    fail<NoGpu>("cuda: no GPU ", chosen, ": this machine has ", count, ", numbered from 0");
  }

  static constinit ForkSafe<> mutex;
  static std::array<Device*, most_devices> devices{};
  const std::lock_guard lock(mutex);
  Device*& device = devices.at(chosen);
  if (device == nullptr) {
    const GpuInfo gpu = describe(chosen);
    check_runnable(gpu);
    device = new Device(gpu);
  }
  return *device;
}

void throw_error(int code, const char* operation, const std::string& suspects) {
  const auto status = static_cast<cudaError_t>(code);
  cudaGetLastError();
  std::string advice;
  if (is_sticky(status)) {
    if (const std::string access = reported_access(); !access.empty()) {
      fail<GpuFailure>(operation, ": ", access, ". ", broken_gpu_note);
    }
    advice =
        join(". ", broken_gpu_note, ". ",
             suspects.empty() ? "" : "The last kernels queued were " + suspects + ". ",
             "Run with YOKE_BACKEND=sim, or with the kernels added CHECKED, to find the fault");
  } else if (status == cudaErrorInitializationError) {
    advice = ". CUDA does not survive fork; use the CPU in the child, or exec";
  } else if (status == cudaErrorLaunchOutOfResources) {
    advice = ". The kernel needs too many registers for its block; use a smaller block";
  }
  fail<GpuFailure>(operation, ": CUDA failed: ", cudaGetErrorString(status), " (",
                   cudaGetErrorName(status), ")", advice);
}

}  // namespace detail::cuda

GpuList gpu_info() {
  const detail::DefaultFloatMode mode;
  GpuList list;
  const int count = detail::cuda::count_devices(list.why_none);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    list.gpus.push_back(detail::cuda::describe(ordinal));
  }
  return list;
}

}  // namespace yoke
