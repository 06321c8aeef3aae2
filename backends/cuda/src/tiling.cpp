#include "yoke/cuda/tiling.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace yoke::detail::cuda {
namespace {

using PerAxis = std::array<Index, max_range_rank>;

constexpr PerAxis ones{1, 1, 1, 1, 1, 1};

constexpr Index most_blocks = 0x7fffffff;

constexpr Index most_extent = Index{1} << 30;

/// Small blocks leave few warps idle while their last ones end, and any kernel's registers fit.
constexpr Index block_threads = 128;

/// A light kernel's blocks are twice that, or a GPU could not start them as fast as they end.
constexpr int most_light_registers = 40;

/// With no more registers than this, a multiprocessor holds all the threads that it can.
constexpr int free_registers = 32;

/// Beyond those, steps are worth only this many more. A kernel that needs more is waiting for
/// memory, and would rather have the threads.
constexpr int step_registers = 8;

/// From rank 3 up, a block is no wider than this while it has rows to take, so that neighbouring
/// rows share its cache.
constexpr Index row_threads = 32;

constexpr Index aligned_indices = 32;

/// Blocks take more work only while each multiprocessor still gets this many. With fewer, the last
/// wave leaves much of the GPU idle.
constexpr Index least_blocks_per_multiprocessor = 32;

/// Tiles are used only if this many of a hundred threads have a point.
constexpr Index least_filling = 85;

/// A range so short that its launch is most of its time.
constexpr Index most_short_points = Index{1} << 17;

bool is_narrow(int rank, const Index* begin, const Index* extents, Index points) {
  for (int d = 0; d < rank; ++d) {
    if (begin[d] < 0 || begin[d] > most_blocks - extents[d]) return false;
  }
  return points <= most_blocks;
}

Numbering number(int rank, const Index* begin, const Index* extents, Index points, Index threads) {
  Numbering numbering{.count = static_cast<unsigned>(points),
                      .axes = {},
                      .blocks = static_cast<unsigned>(ceil_div(points, threads)),
                      .threads = static_cast<unsigned>(threads)};
  for (int d = 0; d < rank; ++d) {
    numbering.axes[d].begin = static_cast<unsigned>(begin[d]);
    if (d > 0) numbering.axes[d].extent = Divider(extents[d]);
  }
  return numbering;
}

PerAxis choose_threads(int rank, const Index* extents) {
  PerAxis threads = ones;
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
                  .reach = static_cast<unsigned>(spans[0]),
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

void plan_range(int multiprocessors, int rank, const Index* begin, const Index* extents,
                const Index* block, FunctionRef<Registers()> registers,
                FunctionRef<void(const Numbering&)> numbered,
                FunctionRef<void(const Tiling&)> tiled) {
  const auto per_axis = [rank](const Index* values) {
    PerAxis result{};
    std::copy_n(values, rank, result.begin());
    return result;
  };
  if (block[0] != 0) {
    return launch_in_parts(rank, begin, extents, per_axis(block), per_axis(block), 0, tiled);
  }
  Index points = 1;
  for (int d = 0; d < rank; ++d) points *= extents[d];
  const bool narrow = is_narrow(rank, begin, extents, points);
  if (narrow && rank == 1 && points <= most_short_points) {
    return numbered(number(rank, begin, extents, points, 2 * block_threads));
  }

  const PerAxis threads = choose_threads(rank, extents);
  Index blocks = 1;
  for (int d = 0; d < rank; ++d) blocks *= ceil_div(extents[d], threads[d]);
  const bool many = blocks >= multiprocessors * least_blocks_per_multiprocessor * most_steps;
  if (narrow) {
    const auto [one_point, in_steps] = registers();
    // Above rank 3 the slowest axis is seldom one of space, so its steps share nothing.
    const bool steps_pay = many && rank <= 3 &&
                           points * 100 >= blocks * block_threads * least_filling &&
                           in_steps <= std::max(free_registers, one_point + step_registers);
    if (!steps_pay) {
      const Index size = one_point <= most_light_registers ? 2 * block_threads : block_threads;
      return numbered(number(rank, begin, extents, points, size));
    }
  }
  PerAxis spans = threads;
  spans[0] *= many ? most_steps : 1;

  // A stencil's rows start at 1 or 2. Warps that start at a multiple of 32 touch fewer cache lines.
  const int inner = rank - 1;
  const bool long_rows = extents[inner] > 2 * aligned_indices && extents[inner] < Index{1} << 62;
  const Index skipped = long_rows ? begin[inner] & (aligned_indices - 1) : 0;
  PerAxis first = per_axis(begin);
  PerAxis widened = per_axis(extents);
  first[inner] -= skipped;
  widened[inner] += skipped;
  launch_in_parts(rank, first.data(), widened.data(), threads, spans, skipped, tiled);
}

Index wanted_leaves(int multiprocessors, Index leaves) {
  constexpr Index most_leaves = 16;
  return std::min(ceil_div(leaves, multiprocessors * least_blocks_per_multiprocessor), most_leaves);
}

void tile_grid(int rank, const Index* blocks, const Index* items,
               FunctionRef<void(const Tiling&)> launch) {
  PerAxis threads{};
  std::copy_n(items, rank, threads.begin());
  launch_in_parts(rank, PerAxis{}.data(), blocks, threads, ones, 0, launch);
}

}  // namespace yoke::detail::cuda
