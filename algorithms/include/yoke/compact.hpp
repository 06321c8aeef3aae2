#pragma once

#include "yoke/copy.hpp"
#include "yoke/detail/index_vector.hpp"
#include "yoke/parallel_scan.hpp"

namespace yoke {

namespace detail {

/// Scans the count of kept indices, with what became of the last one in its two low bits. So the
/// test is made only once.
struct KeptCount {
  using Value = Index;

  static constexpr Index dropped = 1;
  static constexpr Index kept = 4 + 2;

  YOKE_FUNCTION Value identity() const { return 0; }
  YOKE_FUNCTION Value combine(Value a, Value b) const {
    return ((b & 3) != 0 ? a & ~Index{3} : a) + b;
  }
};

template <class Kernel>
struct HostKeptTerm {
  Kernel kernel;

  Index operator()(Index i) const { return kernel(i) ? KeptCount::kept : KeptCount::dropped; }
};

#ifdef YOKE_DETAIL_DEVICE_KERNELS
template <class Kernel>
struct DeviceKeptTerm {
  Kernel kernel;

  __device__ Index operator()(Index i) const {
    return kernel(i) ? KeptCount::kept : KeptCount::dropped;
  }
};
#endif

struct WriteKept {
  IndexVector indices;
  Index first;
  Index room;
  Index last;    ///< The range's.
  Index* count;  ///< Null unless it is queued.

  YOKE_FUNCTION void operator()(Index i, Index scanned) const {
    const Index kept = scanned >> 2;
    if ((scanned & 2) != 0 && kept <= room) indices.set(kept - 1, i + first);
    if (i == last && count != nullptr) *count = kept;
  }
};

/// Throws unless the arguments suit each other. `count` is null unless it is queued.
WriteKept checked_compaction(const ExecutionSpace& exec, const char* label, Index n,
                             const IndexOperand& indices, const Operand* count);

/// The count in a scan's total. Throws if `indices` had no room for it.
Index kept_count(const char* label, const IndexOperand& indices, Index total);

/// Keeps the indices at which a vector of integers is not 0.
Index compact_by_mask(const ExecutionSpace& exec, const IndexOperand& mask,
                      const IndexOperand& indices);

inline namespace YOKE_DETAIL_LAUNCHES {

template <class Kernel>
auto kept_terms(const char* label, Index n, const Kernel& kernel) {
  static_assert(detail::takes_indices<Kernel>(dimensions<1>),
                "the kernel must be const, and take a yoke::Index");
  detail::check_parameters<Layout::row_major, HostSide<Kernel>>(label,
                                                                make_box(label, Range<1>(0, n)));
  const HostKeptTerm<HostSide<Kernel>> host{detail::host_side(kernel)};
#ifdef YOKE_DETAIL_DEVICE_KERNELS
  using Device = std::remove_cvref_t<decltype(detail::device_side(kernel))>;
  return detail::kernel_pair(host, DeviceKeptTerm<Device>{detail::device_side(kernel)});
#else
  return host;
#endif
}

template <class Kernel>
Index compact_now(const ExecutionSpace& exec, const char* label, Index n, const Kernel& kernel,
                  const IndexOperand& indices) {
  const WriteKept write = checked_compaction(exec, label, n, indices, nullptr);
  return kept_count(label, indices,
                    yoke::parallel_scan(exec, label, n, Scan::inclusive, KeptCount{},
                                        detail::kept_terms(label, n, kernel), write));
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace detail

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace compactions {
inline namespace YOKE_DETAIL_LAUNCHES {

/// Calls `keep(i)` once for each i from 0 to n − 1, and writes those for which it is true to the
/// front of `indices`, ascending. The rest of that vector stays as it was. Returns their count, and
/// waits. Throws if they do not fit, or if `exec` cannot reach `indices`.
template <std::integral Count, class Kernel, Output Kept>
Index compact(const ExecutionSpace& exec, Label label, Count n, const Kernel& keep,
              Kept&& indices) {
  return detail::compact_now(exec, label.c_str(), static_cast<Index>(n), keep,
                             detail::index_operand("indices", indices));
}

/// The same, queued, with the count in a rank-0 Array or View. `indices` must have room for all n.
template <std::integral Count, class Kernel, Output Kept, ResultFor<Index> Result>
void compact(const ExecutionSpace& exec, Label label, Count n, const Kernel& keep, Kept&& indices,
             Result&& count) {
  const auto size = static_cast<Index>(n);
  const detail::Operand queued = detail::operand("count", count);
  const detail::WriteKept write = detail::checked_compaction(
      exec, label.c_str(), size, detail::index_operand("indices", indices), &queued);
  if (size == 0) return yoke::fill(exec, 0, count);
  yoke::parallel_scan(exec, label, size, Scan::inclusive, detail::KeptCount{},
                      detail::kept_terms(label.c_str(), size, keep), write, no_total);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace compactions

using namespace compactions;

}  // namespace yoke
