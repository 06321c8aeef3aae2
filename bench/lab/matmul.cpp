// Three matrix products with one order of operations, and so with the same bits.

#include "lab.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;
using Input = View<const float, 2>;
using Product = View<float, 2>;

constexpr int tile = 32;

/// Each element reads its own row and column from memory.
void multiply_naively(Exec exec, Input a, Input b, Product c) {
  parallel_for(exec, "naive", Range(c.extents()), YOKE_KERNEL((Index i, Index j) {
                 float sum = 0;
                 for (Index k = 0; k < a.extent(1); ++k) sum = yoke::fma(a(i, k), b(k, j), sum);
                 c(i, j) = sum;
               }));
}

/// A block loads a tile of each input once, and its items use each value 32 times.
struct TiledProduct {
  Input a;
  Input b;
  Product c;

  YOKE_FUNCTION void operator()(Block<2>& block) const {
    const auto a_tile = block.scratch<float>(tile, tile);
    const auto b_tile = block.scratch<float>(tile, tile);
    auto sum = block.per_item<float>();
    for (Index first = 0; first < a.extent(1); first += tile) {
      block.for_each([&](Item<2> item) {
        a_tile(item.local[0], item.local[1]) = a(item.global[0], first + item.local[1]);
        b_tile(item.local[0], item.local[1]) = b(first + item.local[0], item.global[1]);
      });
      for (int k = 0; k < tile; ++k) {
        block.for_each(no_barrier, [&](Item<2> item) {
          sum(item) = yoke::fma(a_tile(item.local[0], k), b_tile(k, item.local[1]), sum(item));
        });
      }
      block.barrier();
    }
    block.for_each([&](Item<2> item) { c(item.global[0], item.global[1]) = sum(item); });
  }
};

void multiply_in_tiles(Exec exec, Input a, Input b, Product c) {
  const auto grid = Grid<2>::covering(c.extents(), {tile, tile});
  parallel_blocks(exec, "tiled", grid.with_scratch<float>(2 * tile * tile), TiledProduct{a, b, c});
}

void multiply_tuned(Exec exec, Input a, Input b, Product c) { matmul(exec, a, b, c); }

}  // namespace

void matmul_experiment(Lab& lab) {
  for (Exec exec : lab.spaces()) {
    // The naive product is slow enough on a CPU to set the size.
    const Index most = exec.kind() == BackendKind::cuda ? 2048 : exec.threads() >= 8 ? 1024 : 512;
    const Index n = lab.side<float>(most);
    const auto bind = [n](void (*multiply)(Exec, Input, Input, Product)) {
      return [n, multiply](Stage& stage) {
        const auto a = stage.input<float, 2>({n, n});
        const auto b = stage.input<float, 2>({n, n});
        const auto c = stage.output<float, 2>({n, n});
        return work<float>(stage, n * n, 3, 2 * static_cast<double>(n),
                           [=](Exec on) { multiply(on, a, b, c); });
      };
    };
    const Outputs expected = lab.expected(bind(multiply_tuned), 2 * static_cast<double>(n * n * n));
    const auto point = [n](const char* variant) {
      return Point{"matmul", Type::f32, {n, n, n}, variant};
    };
    lab.run(exec, point(variants::naive), bind(multiply_naively), expected);
    lab.run(exec, point(variants::tiled), bind(multiply_in_tiles), expected);
    lab.run(exec, point(variants::tuned), bind(multiply_tuned), expected);
  }
}

}  // namespace yoke::bench
