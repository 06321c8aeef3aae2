#include "hopper/tensor_map.hpp"

#include <cuda.h>

#include <cstdint>

#include "device.hpp"

namespace yoke::detail::cuda {
namespace {

using Encode = decltype(&cuTensorMapEncodeTiled);

/// From the runtime, since linking the driver would stop the library loading without one.
Encode find_encoder() {
  constexpr const char* name = "cuTensorMapEncodeTiled";
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  worked(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
#else
  worked(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault));
#endif
  return reinterpret_cast<Encode>(function);
}

}  // namespace

std::optional<TensorMap> make_tensor_map(const Lines& lines, int box_lines) {
  static_assert(sizeof(TensorMap) == sizeof(CUtensorMap));
  const Encode encode = once([] { return find_encoder(); });
  constexpr Index alignment = 16;
  constexpr Index most_side = Index{1} << 30;  // Leaves a box's corner room in 32 bits.

  const Index line_bytes = lines.line_stride * lines.element_bytes;
  const Index matrix_bytes = lines.count > 1 ? lines.stride * lines.element_bytes : line_bytes;
  const auto aligned = [](Index bytes) { return bytes > 0 && bytes % alignment == 0; };
  if (encode == nullptr || lines.element_stride != 1 || !aligned(line_bytes) ||
      !aligned(matrix_bytes) || !aligned(reinterpret_cast<std::intptr_t>(lines.data)) ||
      larger(lines.elements, lines.lines) > most_side) {
    return std::nullopt;
  }

  const auto wide = [](Index value) { return static_cast<cuuint64_t>(value); };
  const cuuint64_t extents[] = {wide(lines.elements), wide(lines.lines), wide(lines.count)};
  const cuuint64_t strides[] = {wide(line_bytes), wide(matrix_bytes)};
  const cuuint32_t box[] = {static_cast<cuuint32_t>(box_line_bytes / lines.element_bytes),
                            static_cast<cuuint32_t>(box_lines), 1};
  const cuuint32_t steps[] = {1, 1, 1};
  TensorMap map{};
  const CUresult status = encode(
      reinterpret_cast<CUtensorMap*>(&map),
      lines.element_bytes == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
      3, const_cast<void*>(lines.data), extents, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
      CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return status == CUDA_SUCCESS ? std::optional(map) : std::nullopt;
}

}  // namespace yoke::detail::cuda
