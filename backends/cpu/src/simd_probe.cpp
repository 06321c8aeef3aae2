#include "yoke/core/config.hpp"

/// The scalar form of the function in yoke/cpu/simd_probe.hpp.
extern "C" yoke::Index yoke_detail_in_lanes(yoke::Index) noexcept { return 0; }
