#pragma once

// How a kernel is written, and what a file needs in order to launch one.
//
// `yoke_add_kernels` defines YOKE_KERNELS for its files, and on request YOKE_KERNELS_CONTRACT,
// YOKE_KERNELS_CHECKED and YOKE_KERNELS_REPORT.

#include <type_traits>
#include <utility>

#include "yoke/core/config.hpp"

#if defined(YOKE_KERNELS) &&                                                                    \
    (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
     defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__)
#error \
    "yoke_add_kernels refuses -ffast-math, -Ofast and their parts: backends would give different bits"
#endif

#if defined(YOKE_KERNELS) && defined(__CUDACC__)
#define YOKE_DETAIL_DEVICE_KERNELS
#endif

// Launch templates live in this inline namespace. Files that build them differently then never
// share an instance, whatever the link order.
#if defined(YOKE_DETAIL_DEVICE_KERNELS) && defined(YOKE_KERNELS_CONTRACT)
#define YOKE_DETAIL_LAUNCH_NAME(end) both_sides_contracted##end
#elif defined(YOKE_DETAIL_DEVICE_KERNELS)
#define YOKE_DETAIL_LAUNCH_NAME(end) both_sides##end
#elif defined(YOKE_KERNELS_CONTRACT)
#define YOKE_DETAIL_LAUNCH_NAME(end) host_only_contracted##end
#else
#define YOKE_DETAIL_LAUNCH_NAME(end) host_only##end
#endif

#ifdef YOKE_KERNELS_CHECKED
#define YOKE_DETAIL_LAUNCHES YOKE_DETAIL_LAUNCH_NAME(_checked)
#elif defined(YOKE_KERNELS_REPORT)
#define YOKE_DETAIL_LAUNCHES YOKE_DETAIL_LAUNCH_NAME(_reported)
#else
#define YOKE_DETAIL_LAUNCHES YOKE_DETAIL_LAUNCH_NAME()
#endif

#define YOKE_DETAIL_UNWRAP(...) __VA_ARGS__

/// A kernel with a capture list: `YOKE_KERNEL_WITH((=, *this), (yoke::Index i) { ... })`.
///
/// nvcc calls a `__host__ __device__` lambda on the CPU through a pointer, once per index. So the
/// body is written twice, once for each side.
#ifdef YOKE_DETAIL_DEVICE_KERNELS
#define YOKE_KERNEL_WITH(captures, ...)                                  \
  ::yoke::detail::kernel_pair([YOKE_DETAIL_UNWRAP captures] __VA_ARGS__, \
                              [YOKE_DETAIL_UNWRAP captures] __device__ __VA_ARGS__)
#else
#define YOKE_KERNEL_WITH(captures, ...) [YOKE_DETAIL_UNWRAP captures] __VA_ARGS__
#endif

/// A kernel that captures by value: `YOKE_KERNEL((yoke::Index i) { y(i) += x(i); })`.
#define YOKE_KERNEL(...) YOKE_KERNEL_WITH((=), __VA_ARGS__)

/// Unrolls the loop that follows. One with a constant count of up to 64 leaves no loop behind, so
/// the CPU can vectorise the kernel around it, and the GPU keeps its local arrays in registers.
#if defined(YOKE_DETAIL_GPU_PASS) || (defined(__clang__) && !defined(__CUDACC__))
#define YOKE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
// nvcc hands the pragma on to the host's compiler, with a warning that it does not know it.
#define YOKE_UNROLL _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 64")
#else
#define YOKE_UNROLL _Pragma("GCC unroll 64")
#endif

namespace yoke::detail {

/// One kernel as two lambdas: the CPU's and the GPU's.
template <class Host, class Device>
struct KernelPair {
  Host host;
  Device device;
};

template <class Host, class Device>
KernelPair<Host, Device> kernel_pair(const Host& host, const Device& device) {
  return {host, device};
}

/// The side of a kernel that the CPU runs. A functor is both its sides.
template <class Kernel>
const Kernel& host_side(const Kernel& kernel) {
  return kernel;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the launch.
}

template <class Host, class Device>
const Host& host_side(const KernelPair<Host, Device>& kernel) {
  return kernel.host;
}

template <class Kernel>
const Kernel& device_side(const Kernel& kernel) {
  return kernel;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the launch.
}

template <class Host, class Device>
const Device& device_side(const KernelPair<Host, Device>& kernel) {
  return kernel.device;
}

template <class Kernel>
using HostSide = std::remove_cvref_t<decltype(detail::host_side(std::declval<const Kernel&>()))>;

template <int Rank>
inline constexpr std::make_integer_sequence<int, Rank> dimensions{};

}  // namespace yoke::detail
