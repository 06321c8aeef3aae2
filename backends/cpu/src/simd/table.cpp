#include "../gemm/product.hpp"
#include "kernels.hpp"
#include "yoke/core/fork.hpp"
// Last:
#include "gemm.hpp"

namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T>
constexpr TileKernels<T> tile_kernels{
    {tile_rows, tile_columns<T>, width<T>, sizeof(T), FirstLanes<Tag<T>>::has_masks},
    pack_a<T>,
    pack_b<T>,
    multiply_nearby<T>,
    multiply_distant<T>,
    multiply_small<T>};

template <class T>
void gemm(Backend& backend, const ProductJob<T>& job) {
  multiply(backend, job, tile_kernels<T>);
}

void half_gemm(Backend& backend, const HalfProduct& product) {
  multiply(backend, product, tile_kernels<float>);
}

template <class T>
DirectKernels<T> direct_kernels() {
  DirectKernels<T> kernels{{}, {}, gemv_directly<T>, gemm_directly<T>};
  for (int i = 0; i < formula_count; ++i) {
    kernels.elementwise[i] = direct_elementwise<T>(static_cast<Formula>(i));
  }
  for (int i = 0; i < reduction_count; ++i) {
    kernels.reduce[i] = direct_reduce<T>(static_cast<Reduction>(i));
  }
  return kernels;
}

const DirectTable* direct_table() {
  return &once([] { return DirectTable{direct_kernels<float>(), direct_kernels<double>()}; });
}

}  // namespace

extern constinit const KernelTable table{copy,
                                         store_on_host,
                                         memory_probe,
                                         {elementwise, reduce, gemv, gemm, float_probe},
                                         {elementwise, reduce, gemv, gemm, double_probe},
                                         half_gemm,
                                         direct_table};

}  // namespace yoke::detail::cpu::YOKE_ISA
