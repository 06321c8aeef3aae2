#include "yoke/cuda/tiling.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace yoke::detail::cuda {
namespace {

using PerAxis = std::array<Index, max_range_rank>;

constexpr Index most_blocks = 0x7fffffff;

constexpr Index most_extent = Index{1} << 30;

/// Small blocks leave few warps idle while their last ones end, and any kernel's registers fit.
constexpr Index block_threads = 128;

/// From rank 3 up, a block is no wider than this while it has rows to take, so that neighbouring
/// rows share its cache.
constexpr Index row_threads = 32;

constexpr Index aligned_indices = 32;

/// Threads take several steps only when each multiprocessor still gets this many blocks.
constexpr Index least_blocks_per_multiprocessor = 32;

PerAxis choose_threads(int rank, const Index* extents) {
  PerAxis threads{1, 1, 1, 1};
  Index left = block_threads;
  const auto grow = [&](int d, Index most) {
    left *= threads[d];
    threads[d] = power_of_two_above(std::min({extents[d], most, left}));
    left /= threads[d];
  };
  grow(rank - 1, row_threads);
  if (rank > 2) grow(rank - 2, block_threads);
  for (int d = rank - 1; d >= 0; --d) grow(d, block_threads);
  return threads;
}

void launch_in_parts(int rank, const Index* begin, const Index* extents, const PerAxis& threads,
                     const PerAxis& spans, Index skipped, FunctionRef<void(const Tiling&)> launch) {
  PerAxis part{};  // The indices that one launch covers.
  Index blocks_left = most_blocks;
  for (int d = rank - 1; d >= 0; --d) {
    part[d] = std::min(extents[d], std::min(blocks_left, most_extent / spans[d]) * spans[d]);
    blocks_left /= ceil_div(part[d], spans[d]);
  }

  for (PerAxis done{};;) {
    Tiling tiling{.skipped = done[rank - 1] == 0 ? static_cast<unsigned>(skipped) : 0,
                  .axes = {},
                  .blocks = 1,
                  .threads = 1};
    for (int d = 0; d < rank; ++d) {
      const Index extent = std::min(part[d], extents[d] - done[d]);
      Tiling::Axis& axis = tiling.axes[d];
      axis = {begin[d] + done[d], static_cast<unsigned>(extent), static_cast<unsigned>(spans[d]),
              Divider(threads[d]), Divider(ceil_div(extent, spans[d]))};
      tiling.blocks *= axis.tiles.divisor;
      tiling.threads *= axis.threads.divisor;
    }
    launch(tiling);

    int d = rank - 1;
    for (; d >= 0 && extents[d] - done[d] <= part[d]; --d) done[d] = 0;
    if (d < 0) return;
    done[d] += part[d];
  }
}

}  // namespace

Divider::Divider(Index by)
    : divisor(static_cast<unsigned>(by)),
      shift(static_cast<unsigned>(std::bit_width(divisor - 1))) {
  multiplier = static_cast<unsigned>((((std::uint64_t{1} << shift) - divisor) << 32) / divisor + 1);
}

void tile_range(int multiprocessors, int rank, const Index* begin, const Index* extents,
                const Index* block, FunctionRef<void(const Tiling&)> launch) {
  const auto per_axis = [rank](const Index* values) {
    PerAxis result{};
    std::copy_n(values, rank, result.begin());
    return result;
  };
  if (block[0] != 0) {
    return launch_in_parts(rank, begin, extents, per_axis(block), per_axis(block), 0, launch);
  }

  const PerAxis threads = choose_threads(rank, extents);
  PerAxis spans = threads;
  Index blocks = 1;
  for (int d = 0; d < rank; ++d) blocks *= ceil_div(extents[d], threads[d]);
  spans[0] *= std::clamp(blocks / (multiprocessors * least_blocks_per_multiprocessor), Index{1},
                         Index{most_steps});

  // A stencil's rows start at 1 or 2. Warps that start at a multiple of 32 touch fewer cache lines.
  const int inner = rank - 1;
  const bool long_rows = extents[inner] > 2 * aligned_indices && extents[inner] < Index{1} << 62;
  const Index skipped = long_rows ? begin[inner] & (aligned_indices - 1) : 0;
  PerAxis first = per_axis(begin);
  PerAxis widened = per_axis(extents);
  first[inner] -= skipped;
  widened[inner] += skipped;
  launch_in_parts(rank, first.data(), widened.data(), threads, spans, skipped, launch);
}

void tile_grid(int rank, const Index* blocks, const Index* items,
               FunctionRef<void(const Tiling&)> launch) {
  PerAxis threads{};
  std::copy_n(items, rank, threads.begin());
  launch_in_parts(rank, PerAxis{}.data(), blocks, threads, {1, 1, 1, 1}, 0, launch);
}

}  // namespace yoke::detail::cuda
