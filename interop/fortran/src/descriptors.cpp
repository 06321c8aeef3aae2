// What the Fortran module cannot say in Fortran: where an array's elements are, in which memory,
// and a conversion that ignores the caller's floating-point mode.

#include <ISO_Fortran_binding.h>

#include <algorithm>
#include <cstdint>

#include "registry.hpp"
#include "yoke/core/float_mode.hpp"

extern "C" {

/// Its dimensions are in Fortran's order.
yoke_view yoke_detail_fortran_view(const CFI_cdesc_t* array, yoke_type type) {
  yoke_view view = yoke::detail::fortran::owner_of(array->base_addr);
  view.data = array->base_addr;
  view.type = type;
  view.rank = static_cast<unsigned char>(array->rank);
  const auto element_bytes = static_cast<std::int64_t>(array->elem_len);
  for (int d = 0; d < std::min(view.rank, YOKE_MAX_RANK); ++d) {
    const CFI_dim_t& dimension = array->dim[d];
    // gfortran gives x(5:2) an extent of -2. Its x(5:3) cannot be told from an assumed-size array.
    view.extents[d] = std::max<std::int64_t>(dimension.extent, 0);
    view.strides[d] = dimension.sm / element_bytes;
    // A component of a packed type can have such a stride. This address is refused as misaligned.
    if (dimension.sm % element_bytes != 0) {
      view.data = static_cast<char*>(array->base_addr) + dimension.sm;
    }
  }
  return view;
}

/// A conversion in Fortran would flush a subnormal, if the caller does.
float yoke_detail_fortran_narrow(double value) { return yoke::detail::nearest<float>(value); }

}  // extern "C"
