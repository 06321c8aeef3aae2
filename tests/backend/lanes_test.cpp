#include <array>

#include "support/reducers.hpp"

namespace test {
namespace {

using yoke::Lanes;

constexpr int lanes_in_order = 32;

/// Rows of every length up to 70, and two long ones.
std::vector<int> row_offsets() {
  std::vector<int> offsets{0};
  for (int length = 0; length <= 70; ++length) offsets.push_back(offsets.back() + length);
  for (const int length : {1000, 4097}) offsets.push_back(offsets.back() + length);
  return offsets;
}

/// The documented order.
std::int64_t hash_of_row(const TreeHash& hash, int first, int count) {
  std::array<TreeHash::Value, lanes_in_order> lanes{};
  lanes.fill(hash.identity());
  for (int t = 0; t < count; ++t) TreeHash::take(lanes[t % lanes_in_order], first + t);
  for (int half = lanes_in_order / 2; half > 0; half /= 2) {
    for (int t = 0; t < half; ++t) lanes[t] = TreeHash::combine(lanes[t], lanes[t + half]);
  }
  return TreeHash::finish(lanes[0]);
}

/// The same for a scan: Sklansky's steps in each 32, after the last prefix before them.
std::vector<float> prefixes_of_row(std::vector<float> row) {
  const auto count = static_cast<int>(row.size());
  for (int gap = 1; gap < lanes_in_order; gap *= 2) {
    for (int t = 0; t < count; ++t) {
      if ((t & gap) != 0) row[t] += row[t / gap * gap - 1];
    }
  }
  for (int t = lanes_in_order; t < count; ++t) row[t] += row[t - t % lanes_in_order - 1];
  return row;
}

template <int Width>
struct RowKernel {
  View<const int> offsets;
  View<const float> terms;
  View<int> visits;
  View<std::int64_t> hashes;
  View<float> through, before, totals;

  static constexpr int rows_per_block = 10;

  YOKE_FUNCTION void operator()(yoke::Block<1>& block) const {
    const Index first_row = block.index(0) * rows_per_block;
    const Index rows = yoke::min(rows_per_block, hashes.size() - first_row);
    block.with_lanes<Width>(rows, [&](int task, const Lanes<Width>& lanes) {
      const Index row = first_row + task;
      const int first = offsets(row), count = offsets(row + 1) - first;
      lanes.for_each(count, [&](int k) { visits(first + k) += 1; });
      // Each term reads what another lane wrote.
      const std::int64_t hash = lanes.reduce(count, TreeHash{7}, [&](int k) {
        return static_cast<std::uint32_t>((first + k) * visits(first + count - 1 - k));
      });
      const auto term = [&](int k) { return terms(first + k); };
      lanes.scan(count, yoke::Scan::inclusive, yoke::Sum<float>{}, term,
                 [&](int k, float sum) { through(first + k) = sum; });
      const float total = lanes.scan(count, yoke::Scan::exclusive, yoke::Sum<float>{}, term,
                                     [&](int k, float sum) { before(first + k) = sum; });
      lanes.once([&] {
        hashes(row) += hash;
        totals(row) = total;
      });
    });
  }
};

template <int Width>
void check_rows(Index block_size) {
  INFO("width ", Width, ", blocks of ", block_size);
  const std::vector<int> offsets = row_offsets();
  const auto rows = static_cast<Index>(offsets.size()) - 1;
  const Index count = offsets.back();
  const std::vector<float> terms = Random(5).reals<float>(count);
  const auto offsets_there = upload(offsets);
  const auto terms_there = upload(terms);
  Array<int> visits(space(), {count});
  Array<std::int64_t> hashes(space(), {rows});
  Array<float> through(space(), {count}), before(space(), {count}), totals(space(), {rows});
  yoke::parallel_blocks(
      space(), "rows", yoke::Grid<1>({rows / RowKernel<Width>::rows_per_block + 1}, {block_size}),
      RowKernel<Width>{offsets_there.view(), terms_there.view(), visits.view(), hashes.view(),
                       through.view(), before.view(), totals.view()});

  std::vector<std::int64_t> right_hashes;
  std::vector<float> right_through, right_before, right_totals;
  for (Index row = 0; row < rows; ++row) {
    const int first = offsets[row], end = offsets[row + 1];
    right_hashes.push_back(hash_of_row(TreeHash{7}, first, end - first));
    float last = 0;
    for (const float sum : prefixes_of_row({terms.begin() + first, terms.begin() + end})) {
      right_before.push_back(last);
      right_through.push_back(last = sum);
    }
    right_totals.push_back(last);
  }
  CHECK(holds(visits, std::vector<int>(count, 1)));
  CHECK(holds(hashes, right_hashes));
  CHECK(holds(through, right_through));
  CHECK(holds(before, right_before));
  CHECK(holds(totals, right_totals));
}

TEST_CASE("lanes visit, reduce and scan in the documented order, whatever the width and block") {
  for (const Index block_size : {1, 7, 32, 100, 128}) {
    check_rows<32>(block_size);
    check_rows<4>(block_size);
  }
  check_rows<1>(33);
}

TEST_CASE("lanes serve each item of a block") {
  Array<int, 2> sums(space(), {6, 10});
  const auto out = sums.view();
  yoke::parallel_blocks(
      space(), "items", yoke::Grid<2>({2, 2}, {3, 5}), YOKE_KERNEL((yoke::Block<2>& block) {
        block.with_lanes<8>([&](yoke::Item<2> item, const Lanes<8>& lanes) {
          const Index i = item.global[0], j = item.global[1];
          const int sum = lanes.reduce(10 * i + j - 1, yoke::Sum<int>{}, [](Index) { return 1; });
          lanes.once([&] { out(i, j) += sum; });
        });
      }));
  std::vector<int> expected(60);
  for (int cell = 1; cell < 60; ++cell) expected[cell] = cell - 1;  // A negative count is empty.
  CHECK(holds(sums, expected));
}

}  // namespace
}  // namespace test
