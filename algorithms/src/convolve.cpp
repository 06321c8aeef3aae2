#include "yoke/convolve.hpp"

#include "convolve/in_registers.hpp"
#include "convolve/tap_by_tap.hpp"
#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"

namespace yoke::detail {
namespace {

template <class T>
convolution::Plane<T> as_plane(const Operand& operand) {
  if (operand.rank == 2) return strided_view<T, 2>(operand);
  return {Unchecked{},
          static_cast<T*>(operand.data),
          {1, operand.extents[0]},
          {0, operand.strides[0]},
          operand.location};
}

}  // namespace

template <Real T>
void convolve(const ExecutionSpace& exec, const Operand& filter, const Operand& x, const Operand& y,
              Boundary boundary) {
  if (filter.size() == 0) fail("convolve: ", describe_shape(filter), "; it needs at least one tap");
  const Checks checks(exec, "convolve");
  checks.same_shape(x, y);
  checks.separate_input(filter, y);
  checks.separate_input(x, y);
  checks.writable(y);

  const convolution::Planes<T> planes{as_plane<const T>(filter), as_plane<const T>(x),
                                      as_plane<T>(y), boundary};
  if (exec.memory_space() == MemorySpace::device) {
    // Larger tiles spread a block's fixed costs, where there are enough of them to fill a GPU.
    constexpr Index many_outputs = Index{1} << 22;
    if (y.size() > many_outputs && convolution::convolve_in_registers<8>(exec, planes)) return;
    if (convolution::convolve_in_registers<4>(exec, planes)) return;
  }
  convolution::convolve_tap_by_tap(exec, planes);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(convolve)

}  // namespace yoke::detail
