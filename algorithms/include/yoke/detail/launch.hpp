#pragma once

// What the patterns' front functions share: their checks, and the bodies that backends call.

#include <concepts>
#include <type_traits>
#include <utility>

#include "yoke/core/activity.hpp"
#include "yoke/core/box.hpp"
#include "yoke/core/kernel.hpp"
#include "yoke/cpu/team.hpp"
#include "yoke/detail/index_limits.hpp"
#include "yoke/detail/operand.hpp"
#ifdef YOKE_DETAIL_DEVICE_KERNELS
#include "yoke/cuda/queue.hpp"
#endif

namespace yoke {

/// A Range, or an integer n for the indices from 0 to n − 1.
template <class R>
concept RangeOrCount = std::integral<R> || detail::is_range<R>;

/// Has a type `Value`, an `identity()` and an associative `combine(a, b)`.
template <class R>
concept Reducer = requires(const R& reducer, const typename R::Value& value) {
  { reducer.identity() } -> std::same_as<typename R::Value>;
  { reducer.combine(value, value) } -> std::same_as<typename R::Value>;
};

namespace detail {

template <RangeOrCount R>
auto as_range(const R& range) {
  if constexpr (std::integral<R>) {
    return Range<1>(0, range);
  } else {
    return range;
  }
}

/// Checks where a pattern's result goes: to `queued`, or if that is null, back to the caller.
void check_result(const ExecutionSpace& exec, const char* label, const Operand* queued);

/// Throws: the file that launches this has no GPU code.
[[noreturn]] void refuse_gpu(const Backend& backend);

template <class Reducer>
constexpr void expect_plain_values() {
  using Value = typename Reducer::Value;
  static_assert(std::is_trivially_copyable_v<Value> && std::is_default_constructible_v<Value>,
                "a reducer's Value must be trivially copyable and have a default constructor");
  static_assert(alignof(Value) <= 64, "a reducer's Value may be aligned to at most 64 bytes");
}

/// Runs `serial`'s loops as a team of one, which sets the floating-point mode and keeps any launch
/// inside them on this thread.
template <class Work>
void run_alone(const Work& work) {
  cpu::run_team(1, [&](cpu::Member) { work(); });
}

template <class Kernel>
using HostSide = std::remove_cvref_t<decltype(detail::host_side(std::declval<const Kernel&>()))>;

template <class Kernel, int... D, class... Extra>
constexpr bool takes_indices(std::integer_sequence<int, D...>, std::type_identity<Extra>...) {
  return requires(const Kernel& kernel, Extra... extra) {
    detail::host_side(kernel)(Index{D}..., extra...);
  };
}

inline namespace YOKE_DETAIL_LAUNCHES {

template <class Kernel>
constexpr void expect_kernel_file() {
#ifndef YOKE_KERNELS
  static_assert(sizeof(Kernel) == 0,
                __BASE_FILE__ " launches a kernel, so add it to its target with yoke_add_kernels");
#endif
}

// The CPU reaches a user's code only through functions that are flattened: all that it calls is
// compiled into them. Of an inline function that another file uses too, the linker may keep that
// file's copy, in which a * b + c is fused.

template <class Operator>
struct HostReducer {
  using Value = typename Operator::Value;

  Operator reducer;

  [[gnu::flatten]] YOKE_FUNCTION Value identity() const { return reducer.identity(); }
  [[gnu::flatten]] YOKE_FUNCTION Value combine(const Value& a, const Value& b) const {
    return reducer.combine(a, b);
  }
};

// A launch has checked that narrower parameters hold its indices.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"

/// Calls a kernel with the indices of a box's point, in the order of its range.
template <class Kernel, Layout L, class Result, int... D>
struct HostBody {
  Kernel kernel;

  template <class... Extra>
  [[gnu::flatten]] Result operator()(const Indices<sizeof...(D)>& at, const Extra&... extra) const {
    return static_cast<Result>(kernel(Index{at[box_dimension(D, sizeof...(D), L)]}..., extra...));
  }
};

#pragma GCC diagnostic pop

template <Layout L, class Result, class Kernel, int... D>
HostBody<Kernel, L, Result, D...> host_body(const Kernel& kernel,
                                            std::integer_sequence<int, D...>) {
  return {kernel};
}

#ifdef YOKE_DETAIL_DEVICE_KERNELS
/// Tells a checked kernel's views where to report a bad access.
template <class Kernel>
struct Reporting {
  Kernel kernel;
  AccessReport* report;

  template <class... Arguments>
  __device__ decltype(auto) operator()(Arguments&&... arguments) const {
    report_slot() = {report, ~reinterpret_cast<std::uintptr_t>(report)};
    return kernel(static_cast<Arguments&&>(arguments)...);
  }
};

/// What the GPU runs of a kernel.
template <class Kernel>
decltype(auto) for_gpu([[maybe_unused]] Backend& backend, const Kernel& kernel) {
#ifdef YOKE_KERNELS_CHECKED
  using Device = std::remove_cvref_t<decltype(device_side(kernel))>;
  return Reporting<Device>{device_side(kernel), cuda::queue_of(backend).access_report()};
#else
  return detail::device_side(kernel);
#endif
}

// Not one `__host__ __device__` type with HostBody: nvcc would then let a functor pass that lacks
// YOKE_FUNCTION.
template <class Kernel, Layout L, class Result, int... D>
struct DeviceBody {
  Kernel kernel;

  template <class... Extra>
  __device__ Result operator()(const Indices<sizeof...(D)>& at, const Extra&... extra) const {
    return static_cast<Result>(kernel(Index{at[box_dimension(D, sizeof...(D), L)]}..., extra...));
  }
};

template <Layout L, class Result, class Kernel, int... D>
DeviceBody<Kernel, L, Result, D...> device_body(const Kernel& kernel,
                                                std::integer_sequence<int, D...>) {
  return {kernel};
}
#endif

}  // namespace YOKE_DETAIL_LAUNCHES

template <int Rank>
inline constexpr std::make_integer_sequence<int, Rank> dimensions{};

}  // namespace detail
}  // namespace yoke
