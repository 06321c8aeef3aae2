#include "gemm/equipment.hpp"

#include <algorithm>
#include <memory>

#include "device.hpp"
#include "gemm/rounding.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/cuda/gemm_kernels.hpp"

namespace yoke::detail::cuda {
namespace {

constexpr Index kib = 1024;

/// Those of an A100, an RTX A6000 and an RTX 4090.
constexpr std::pair<std::string_view, GemmLimits> imposable_limits[] = {
    {"8.0", {108, 163 * kib, 164 * kib, true}},
    {"8.6", {84, 99 * kib, 100 * kib, false}},
    {"8.9", {128, 99 * kib, 100 * kib, false}}};

/// The GPU's own, or the lower of those and the `imposed` ones.
GemmLimits limits_of(const GpuInfo& gpu, std::string_view imposed) {
  constexpr int most_fast_ratio = 4;  // It is 2 on the parts for computing, and else 32 or 64.
  int ratio = 0;
  check(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, gpu.device),
        "cuda");
  const GemmLimits own{gpu.multiprocessors, static_cast<Index>(gpu.shared_bytes_per_block),
                       static_cast<Index>(gpu.shared_bytes_per_multiprocessor),
                       ratio <= most_fast_ratio};
  for (const auto& [name, other] : imposable_limits) {
    if (name != imposed) continue;
    return {smaller(own.multiprocessors, other.multiprocessors),
            smaller(own.shared_bytes_per_block, other.shared_bytes_per_block),
            smaller(own.shared_bytes_per_multiprocessor, other.shared_bytes_per_multiprocessor),
            own.fast_doubles && other.fast_doubles};
  }
  return own;
}

/// The architecture that this GPU's code was written for, such as 80. A library that was built for
/// 7.5 alone runs on later GPUs too, but without their instructions.
int built_architecture() {
  cudaFuncAttributes attributes{};
  return worked(cudaFuncGetAttributes(&attributes, mma_rounding_kernel())) ? attributes.ptxVersion
                                                                           : 0;
}

bool can_launch_early() {
  constexpr int least_version = 12030;  // Before it, a graph cannot record such a launch.
  int driver = 0;
  return worked(cudaDriverGetVersion(&driver)) &&
         smaller(driver, CUDART_VERSION) >= least_version && built_architecture() >= 90;
}

KernelChoice choose_kernels(const GpuInfo& gpu, std::string_view wish, bool limited) {
  if (wish == "plain") return {KernelFamily::plain, "plain, as YOKE_CUDA_KERNELS asks"};
  if (gpu.major < 8) return {KernelFamily::plain, "plain: the others need compute capability 8.0"};
  if (gpu.major == 9 && gpu.minor == 0 && wish == "best" && !limited) {
    return {KernelFamily::hopper, "Hopper's own, with tensor cores"};
  }
  if (built_architecture() < 80) {
    return {KernelFamily::plain, "plain: yoke was built for no compute capability of 8.0 or more"};
  }
  return {KernelFamily::mma, "portable, with tensor cores"};
}

/// It has a stream of its own, since a caller's may be busy or being recorded.
bool check_rounding(Device& device, const void* kernel) {
  const DefaultFloatMode mode;
  const std::vector<RoundingTrial> before = hard_trials();
  const std::size_t bytes = before.size() * sizeof(RoundingTrial);
  Pool& pool = device.pools[MemorySpace::pinned];
  const auto release = [&](RoundingTrial* data) { pool.release(data, bytes, {}); };
  const std::unique_ptr<RoundingTrial, decltype(release)> memory(
      static_cast<RoundingTrial*>(pool.acquire(bytes, {})), release);
  if (!memory) fail<OutOfMemory>("cuda: out of memory for a new queue; ", pool.supply());
  RoundingTrial* after = memory.get();
  std::ranges::copy(before, after);

  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cuda");
  const std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> owner(stream, cudaStreamDestroy);
  void* arguments[] = {static_cast<void*>(&after)};
  check(cudaLaunchKernel(kernel, static_cast<unsigned>(before.size()), device.info.warp_size,
                         arguments, 0, stream),
        "cuda");
  check(cudaStreamSynchronize(stream), "cuda");
  return rounds_as_chain(before, {after, before.size()});
}

KernelChoice choose_for_doubles(Device& device, KernelChoice kernels, const GemmLimits& limits) {
  if (kernels.family == KernelFamily::plain) return kernels;
  const bool hopper = kernels.family == KernelFamily::hopper;
  if (!hopper && !limits.fast_doubles) {
    return {KernelFamily::plain, "plain: this GPU has no fast FP64 tensor cores"};
  }
  std::atomic<Rounding>& known = hopper ? device.hopper_rounding : device.mma_rounding;
  if (known == Rounding::unchecked) {
    const void* kernel = hopper ? hopper_rounding_kernel() : mma_rounding_kernel();
    known = check_rounding(device, kernel) ? Rounding::as_chain : Rounding::otherwise;
  }
  if (known == Rounding::otherwise) {
    return {KernelFamily::plain, "plain: this GPU's FP64 tensor cores would change the bits"};
  }
  return {kernels.family, hopper ? "Hopper's own, with tensor cores whose rounding is checked"
                                 : "portable, with tensor cores whose rounding is checked"};
}

}  // namespace

GemmEquipment equip_for_gemm(Device& device) {
  const auto wish = chosen_word("cuda: ", "YOKE_CUDA_KERNELS", {"best", "portable", "plain"});
  const auto imposed = chosen_word("cuda: ", "YOKE_CUDA_LIMITS", {"own", "8.0", "8.6", "8.9"});
  const DeviceScope scope(device.info.device);
  const GemmLimits limits = limits_of(device.info, imposed);
  const KernelChoice kernels = choose_kernels(device.info, wish, imposed != "own");
  return {kernels, choose_for_doubles(device, kernels, limits), limits,
          kernels.family == KernelFamily::hopper && can_launch_early()};
}

GemmKernels gemm_kernels_of(Backend& backend) {
  const GemmEquipment& equipment = queue_of(backend).gemm_equipment();
  return {equipment.kernels.description, equipment.for_doubles.description};
}

}  // namespace yoke::detail::cuda
