#include "yoke/cpu/patches.hpp"

#include <chrono>
#include <utility>

namespace yoke::detail::cpu {
namespace {

using Clock = std::chrono::steady_clock;
using Visit = FunctionRef<void(const Patch&)>;

/// A shorter line is mostly its checks for overlap and its scalar remainder.
constexpr Index least_line = 8;

/// Lines that cross short rows take this many at a time, so that the next line finds them cached.
constexpr Index crossed_rows = 32;

/// A trial of one kind of line takes this many points, and only a share with room for 16 has any.
constexpr Index trial_points = 512;

/// Crossing reads memory in bursts, which costs more over a whole share than in a trial.
constexpr double least_crossing_gain = 1.5;

/// Three bands of doubles and an output make 512 KiB.
constexpr Index band_points = 16 << 10;

Patch patch_at(const BoxAxes& box, Index number, int axis, Lines kind) {
  Patch patch{.first = {}, .lines = 0, .length = 0, .axis = axis, .kind = kind};
  for (int d = box.rank - 1; d > 0; --d) {
    patch.first[d] = box.begin[d] + number % box.extents[d];
    number /= box.extents[d];
  }
  patch.first[0] = box.begin[0] + number;
  return patch;
}

Index left_along(const BoxAxes& box, const Patch& patch, int axis) {
  return box.begin[axis] + box.extents[axis] - patch.first[axis];
}

/// Goes `steps` along an axis, and carries as far as axis `last`. Returns the axis that took it.
int advance(const BoxAxes& box, Patch& patch, int axis, Index steps, int last = 0) {
  for (; axis > last && left_along(box, patch, axis) == steps; --axis, steps = 1) {
    patch.first[axis] = box.begin[axis];
  }
  patch.first[axis] += steps;
  return axis;
}

void in_rows(const BoxAxes& box, Index begin, Index end, Lines kind, Visit visit) {
  if (begin >= end) return;
  const int inner = box.rank - 1;
  const Index row = box.extents[inner];
  Patch patch = patch_at(box, begin, inner, kind);
  for (Index left = end - begin; left > 0; left -= patch.lines * patch.length) {
    patch.length = smaller(left, left_along(box, patch, inner));
    patch.lines = patch.length < row ? 1 : left_along(box, patch, inner - 1);
    if (patch.lines * patch.length > left) patch.lines = left / row;
    visit(patch);
    patch.first[inner] = box.begin[inner];
    advance(box, patch, inner - 1, patch.lines);
  }
}

/// A band of rows goes through all the share's planes before the next band starts. A stencil then
/// finds the neighbouring planes still in the level-2 cache.
void in_bands(const BoxAxes& box, Share share, Lines kind, Visit visit) {
  const Index row = box.extents[box.rank - 1];
  const Index plane = box.extents[box.rank - 2] * row;
  if (box.rank < 3 || plane <= band_points) {
    return in_rows(box, share.begin, share.end, kind, visit);
  }
  const Index band = larger(band_points / row, Index{1}) * row;
  for (Index offset = 0; offset < plane; offset += band) {
    for (Index start = share.begin / plane * plane; start < share.end; start += plane) {
      in_rows(box, larger(start + offset, share.begin),
              smaller(start + smaller(offset + band, plane), share.end), kind, visit);
    }
  }
}

/// Runs lines along `axis`, each index of which has `behind` points.
void across_rows(const BoxAxes& box, Share share, int axis, Index behind, Visit visit) {
  const Index begin = smaller(ceil_div(share.begin, behind) * behind, share.end);
  const Index count = (share.end - begin) / behind;
  in_rows(box, share.begin, begin, Lines::short_rows, visit);
  Patch patch = patch_at(box, begin, axis, Lines::crossing);
  patch.lines = box.extents[box.rank - 1];
  for (Index left = count; left > 0; left -= patch.length) {
    patch.length = smaller(smaller(left, crossed_rows), left_along(box, patch, axis));
    do {  // The carry that ends it goes one along `axis`.
      visit(patch);
    } while (advance(box, patch, box.rank - 2, 1, axis) != axis);
    --patch.first[axis];
    advance(box, patch, axis, patch.length);
  }
  in_rows(box, begin + count * behind, share.end, Lines::short_rows, visit);
}

/// Crossing gives a kernel SIMD lanes, but loads and stores them one by one. Only a kernel with
/// much arithmetic gains, so a share starts with a trial of both kinds.
void in_short_rows(const BoxAxes& box, Share share, Visit visit) {
  int axis = box.rank - 1;
  Index behind = 1;
  for (; axis >= 0 && box.extents[axis] < least_line; --axis) behind *= box.extents[axis];
  const Index trial = larger(trial_points, behind * crossed_rows);
  if (axis >= 0 && share.size() >= 16 * trial) {
    Clock::duration best[] = {Clock::duration::max(), Clock::duration::max()};
    Clock::time_point start = Clock::now();
    for (int turn = 0; turn < 4; ++turn, share.begin += trial) {
      const Share part{share.begin, share.begin + trial};
      turn % 2 == 0 ? across_rows(box, part, axis, behind, visit)
                    : in_rows(box, part.begin, part.end, Lines::short_rows, visit);
      const Clock::time_point before = std::exchange(start, Clock::now());
      best[turn % 2] = smaller(best[turn % 2], start - before);
    }
    if (best[0] * least_crossing_gain < best[1]) {
      return across_rows(box, share, axis, behind, visit);
    }
  }
  in_bands(box, share, Lines::short_rows, visit);
}

}  // namespace

void in_patches(BoxAxes box, Share share, bool any_kind, Visit visit) {
  if (any_kind && box.extents[box.rank - 1] < least_line) return in_short_rows(box, share, visit);
  in_bands(box, share, Lines::rows, visit);
}

}  // namespace yoke::detail::cpu
