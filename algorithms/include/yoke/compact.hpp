#pragma once

#include "yoke/detail/index_vector.hpp"
#include "yoke/parallel_for.hpp"

namespace yoke {

namespace detail {

/// Unlike a plain byte, it aliases nothing that a kernel reads.
enum class Kept : std::uint8_t { no, yes };

template <class Kernel>
struct HostFlagger {
  Kernel kernel;
  Kept* flags;

  void operator()(Index i) const { flags[i] = kernel(i) ? Kept::yes : Kept::no; }
};

#ifdef YOKE_DETAIL_DEVICE_KERNELS
template <class Kernel>
struct DeviceFlagger {
  Kernel kernel;
  Kept* flags;

  __device__ void operator()(Index i) const { flags[i] = kernel(i) ? Kept::yes : Kept::no; }
};
#endif

/// Checks the arguments, has `set_flags` fill n flags, and writes the indices of those that are
/// set. Returns their count, unless that goes to `queued_count`.
Index compact_flagged(const ExecutionSpace& exec, const char* label, Index n,
                      FunctionRef<void(Kept*)> set_flags, const IndexOperand& indices,
                      const Operand* queued_count);

/// Keeps the indices at which a vector of integers is not 0.
Index compact_by_mask(const ExecutionSpace& exec, const IndexOperand& mask,
                      const IndexOperand& indices);

inline namespace YOKE_DETAIL_LAUNCHES {

template <class Kernel>
Index run_compaction(const ExecutionSpace& exec, const char* label, Index n, const Kernel& keep,
                     const IndexOperand& indices, const Operand* queued_count = nullptr) {
  static_assert(detail::takes_indices<Kernel>(dimensions<1>),
                "the kernel must be const, and take a yoke::Index");
  const auto set_flags = [&](Kept* flags) {
    detail::check_parameters<Layout::row_major, HostSide<Kernel>>(label,
                                                                  make_box(label, Range<1>(0, n)));
    const HostFlagger<HostSide<Kernel>> host{detail::host_side(keep), flags};
#ifdef YOKE_DETAIL_DEVICE_KERNELS
    using Device = DeviceFlagger<std::remove_cvref_t<decltype(detail::device_side(keep))>>;
    yoke::parallel_for(exec, label, n,
                       detail::kernel_pair(host, Device{detail::device_side(keep), flags}));
#else
    yoke::parallel_for(exec, label, n, host);
#endif
  };
  return detail::compact_flagged(exec, label, n, set_flags, indices, queued_count);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace detail

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace compactions {
inline namespace YOKE_DETAIL_LAUNCHES {

/// Calls `keep(i)` once for each i from 0 to n − 1, and writes those for which it is true to the
/// front of `indices`, ascending. The rest of that vector stays as it was. Returns their count, and
/// waits. Throws if they do not fit, if `exec` cannot reach `indices`, or if there is no room for n
/// bytes of workspace.
template <std::integral Count, class Kernel, Output Chosen>
Index compact(const ExecutionSpace& exec, Label label, Count n, const Kernel& keep,
              Chosen&& indices) {
  return detail::run_compaction(exec, label.c_str(), static_cast<Index>(n), keep,
                                detail::index_operand("indices", indices));
}

/// The same, queued, with the count in a rank-0 Array or View. `indices` must have room for all n.
template <std::integral Count, class Kernel, Output Chosen, ResultFor<Index> Result>
void compact(const ExecutionSpace& exec, Label label, Count n, const Kernel& keep, Chosen&& indices,
             Result&& count) {
  const detail::Operand queued = detail::operand("count", count);
  detail::run_compaction(exec, label.c_str(), static_cast<Index>(n), keep,
                         detail::index_operand("indices", indices), &queued);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace compactions

using namespace compactions;

}  // namespace yoke
