// Bad accesses, in a file that is added CHECKED.

#include <cmath>

#include "gallery.hpp"

namespace gallery {
namespace {

bool past_the_end(Exec exec, bool wrong) {
  Array<float> cells(exec, {1000});
  const auto c = cells.view();
  const auto mark = YOKE_KERNEL((Index i) { c(i) = 1; });
  yoke::parallel_for(exec, "before", 1000, mark);
  yoke::parallel_for(exec, "mark", wrong ? 1001 : 1000, mark);
  for (int round = 0; round < 8; ++round) yoke::parallel_for(exec, "after", 1000, mark);
  return yoke::sum(exec, cells) == 1000;
}

/// The address is inside the array, so only a check of each index can tell.
bool into_next_row(Exec exec, bool wrong) {
  const Array<double, 2> field(exec, {6, 8});
  const auto u = field.view();
  return yoke::parallel_reduce(
             exec, "slope", yoke::Range<2>({3, 0}, {4, wrong ? 8 : 7}), yoke::Sum<double>{},
             YOKE_KERNEL((Index i, Index j) { return u(i, j + 1) - u(i, j); })) == 0;
}

bool negative_index(Exec exec, bool wrong) {
  const Array<int, 2, yoke::Layout::column_major> table(exec, {4, 50});
  const auto t = table.view();
  return yoke::parallel_scan(exec, "sums", yoke::Range<1>(wrong ? 0 : 1, 50), yoke::Scan::inclusive,
                             yoke::Sum<int>{}, YOKE_KERNEL((Index j) { return t(2, j - 1); }),
                             YOKE_KERNEL((Index, int){})) == 0;
}

bool scratch_index(Exec exec, bool wrong) {
  const auto grid = yoke::Grid<1>({4}, {33}).with_scratch<float>(64);
  yoke::parallel_blocks(exec, "halo", grid, YOKE_KERNEL((yoke::Block<1>& block) {
                          const auto tile = block.scratch<float>(wrong ? 32 : 33);
                          block.for_each([&](yoke::Item<1> item) { tile(item.number) = 0; });
                        }));
  exec.fence();
  return true;
}

/// The count of terms is not that of the array.
bool long_segment(Exec exec, bool wrong) {
  const Array<float> values(exec, {200});
  Array<int> offsets(exec, {2});
  Array<float> sums(exec, {1});
  const int terms = wrong ? 201 : 200;
  yoke::fill(exec, terms, yoke::slice(offsets, 1));
  const auto v = values.view();
  yoke::segmented_reduce(exec, "rows", terms, offsets, yoke::Sum<float>{},
                         YOKE_KERNEL((Index i) { return v(i); }), sums);
  return yoke::sum(exec, sums) == 0;
}

/// Every index is wrong, and the kernel is replayed.
bool recorded_overrun(Exec exec, bool wrong) {
  Array<float> cells(exec, {100'000});
  const auto c = cells.view();
  const Index shift = wrong ? 100'000 : 0;
  const yoke::Recording step = yoke::record(exec, "step", [&] {
    yoke::parallel_for(exec, "shifted", c.size(), YOKE_KERNEL((Index i) { c(i + shift) = 1; }));
  });
  step.replay();
  return yoke::sum(exec, cells) == 100'000;
}

bool host_view(Exec exec, bool wrong) {
  const Array<float> weights(exec, {5}, "", wrong ? MemorySpace::host : MemorySpace::pinned);
  const auto w = weights.view();
  return yoke::parallel_reduce(exec, "weigh", 1, yoke::Sum<float>{},
                               YOKE_KERNEL((Index) { return w(4); })) == 0;
}

bool device_view(Exec exec, bool wrong) {
  const Array<float, 0> total(exec, {}, "", wrong ? MemorySpace::device : MemorySpace::pinned);
  return total.view()() == 0;
}

/// The host's own call is no mistake.
bool c_library(Exec exec, bool wrong) {
  Array<double> rates(exec, {1000});
  const auto r = rates.view();
  const double scale = std::log(static_cast<double>(r.size()));
  for (int step = 0; step < 2; ++step) {
    yoke::parallel_for(exec, "rates", r.size(), YOKE_KERNEL((Index i) {
                         const double x = std::sqrt(static_cast<double>(i)) / scale;
                         r(i) = wrong ? std::exp(-x) : yoke::math::exp(-x);
                       }));
  }
  return yoke::maximum(exec, rates) == 1;
}

bool scatter_index(Exec exec, bool wrong) {
  yoke::ScatterSum<double> charge(exec, {10}, 1);
  const auto into = charge.view();
  yoke::parallel_for(exec, "deposit", wrong ? 11 : 10, YOKE_KERNEL((Index i) { into(i) += 1; }));
  Array<double> rho(exec, {10});
  charge.collect(rho);
  return yoke::sum(exec, rho) == 10;
}

bool slice_index(Exec exec, bool wrong) {
  Array<double, 2> table(exec, {4, 3});
  const auto t = table.view();
  yoke::parallel_for(exec, "rows", wrong ? 5 : 4, YOKE_KERNEL((Index i) {
                       if (yoke::slice(t, i, yoke::all).size() == 3) t(i % 4, 0) = 1;
                     }));
  return yoke::sum(exec, table) == 4;
}

bool lane_index(Exec exec, bool wrong) {
  Array<float> cells(exec, {40});
  const auto c = cells.view();
  yoke::parallel_blocks(exec, "lanes", yoke::Grid<1>({1}, {32}),
                        YOKE_KERNEL((yoke::Block<1>& block) {
                          block.with_lanes(1, [&](int, const yoke::Lanes<>& lanes) {
                            lanes.for_each(wrong ? 41 : 40, [&](int k) { c(k) = 1; });
                          });
                        }));
  return yoke::sum(exec, cells) == 40;
}

}  // namespace

Programs checked_mistakes() {
  return {{"past-the-end", past_the_end},     {"into-next-row", into_next_row},
          {"negative-index", negative_index}, {"scratch-index", scratch_index},
          {"long-segment", long_segment},     {"recorded-overrun", recorded_overrun},
          {"host-view", host_view},           {"device-view", device_view},
          {"c-library", c_library},           {"scatter-index", scatter_index},
          {"slice-index", slice_index},       {"lane-index", lane_index}};
}

}  // namespace gallery
