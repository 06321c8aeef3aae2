// Kernels that count on an order, or on scratch that a GPU does not give them.

#include "gallery.hpp"

namespace gallery {
namespace {

using Block = yoke::Block<1>;
using Grid = yoke::Grid<1>;
using Item = yoke::Item<1>;

bool shift_in_place(Exec exec, bool wrong) {
  Array<float> before(exec, {101});
  Array<float> after(exec, {101});
  const auto from = before.view();
  const auto to = wrong ? from : after.view();
  yoke::parallel_for(exec, "ramp", 101,
                     YOKE_KERNEL((Index i) { from(i) = static_cast<float>(i); }));
  yoke::parallel_for(exec, "shift", 100, YOKE_KERNEL((Index i) { to(i) = from(i + 1); }));
  return yoke::sum(exec, yoke::slice(to, yoke::between(0, 100))) == 5050;
}

bool last_writer(Exec exec, bool wrong) {
  Array<Index, 0> largest(exec, {});
  const auto cell = largest.view();
  yoke::parallel_for(exec, "largest", 100, YOKE_KERNEL((Index i) {
                       if (wrong) {
                         cell() = i;
                       } else {
                         yoke::atomic_max(cell(), i);
                       }
                     }));
  return yoke::parallel_reduce(exec, "read", 1, yoke::Sum<Index>{},
                               YOKE_KERNEL((Index) { return cell(); })) == 99;
}

bool block_order(Exec exec, bool wrong) {
  Array<float> counts(exec, {50});
  const auto count = counts.view();
  yoke::parallel_blocks(exec, "chain", Grid({50}, {1}), YOKE_KERNEL((Block& block) {
                          const Index b = block.index(0);
                          block.once([&] {
                            count(b) =
                                wrong && b > 0 ? count(b - 1) + 1 : static_cast<float>(b + 1);
                          });
                        }));
  return yoke::maximum(exec, counts) == 50;
}

bool missing_phase(Exec exec, bool wrong) {
  Array<float> out(exec, {64});
  const auto y = out.view();
  yoke::parallel_blocks(exec, "neighbour", Grid({1}, {64}).with_scratch<float>(64),
                        YOKE_KERNEL((Block& block) {
                          const auto tile = block.scratch<float>(64);
                          const auto read_left = [&](Item item) {
                            y(item.number) = tile(item.number > 0 ? item.number - 1 : 0);
                          };
                          block.for_each([&](Item item) {
                            tile(item.number) = 1;
                            if (wrong) read_left(item);
                          });
                          if (!wrong) block.for_each(read_left);
                        }));
  return yoke::sum(exec, out) == 64;
}

bool stale_scratch(Exec exec, bool wrong) {
  Array<float> out(exec, {8});
  const auto y = out.view();
  yoke::parallel_blocks(exec, "count", Grid({8}, {32}).with_scratch<float>(1),
                        YOKE_KERNEL((Block& block) {
                          const auto count = block.scratch<float>(1);
                          if (!wrong) block.once([&] { count(0) = 0; });
                          block.for_each([&](Item) { yoke::atomic_add(count(0), 1); });
                          block.once([&] { y(block.index(0)) = count(0); });
                        }));
  return yoke::sum(exec, out) == 8 * 32;
}

bool touch_scratch(Exec exec, Index reserved, Index taken) {
  yoke::parallel_blocks(exec, "tiles", Grid({1}, {32}).with_scratch<double>(reserved),
                        YOKE_KERNEL((Block& block) {
                          const auto tile = block.scratch<double>(taken);
                          block.once([&] { tile(taken - 1) = 0; });
                        }));
  exec.fence();
  return true;
}

bool huge_scratch(Exec exec, bool wrong) {
  return touch_scratch(exec, wrong ? 40'000 : 4000, 4000);
}
bool unreserved_scratch(Exec exec, bool wrong) { return touch_scratch(exec, wrong ? 8 : 16, 16); }

}  // namespace

Programs order_mistakes() {
  return {{"shift-in-place", shift_in_place},
          {"last-writer", last_writer},
          {"block-order", block_order},
          {"missing-phase", missing_phase},
          {"stale-scratch", stale_scratch},
          {"huge-scratch", huge_scratch},
          {"unreserved-scratch", unreserved_scratch}};
}

}  // namespace gallery
