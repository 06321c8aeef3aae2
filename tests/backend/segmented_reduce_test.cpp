#include <algorithm>
#include <numeric>

#include "support/reducers.hpp"

namespace test {
namespace {

using yoke::Sum;

template <class Offset = Index>
std::vector<Offset> offsets_of(const std::vector<Index>& lengths, Index first = 0) {
  std::vector<Offset> offsets{static_cast<Offset>(first)};
  for (const Index length : lengths) offsets.push_back(static_cast<Offset>(first += length));
  return offsets;
}

/// Lengths whose logarithms are evenly spread, up to 2^`most_bits`.
std::vector<Index> skewed_lengths(Random& random, Index count, Index most_bits) {
  std::vector<Index> lengths(count);
  for (Index& length : lengths) {
    length = random.integer(0, Index{1} << random.integer(0, most_bits));
  }
  return lengths;
}

/// A term that depends on its segment and its index. It counts its calls if there are `visits`.
struct Mixed {
  View<int> visits;

  YOKE_FUNCTION static std::uint32_t term(Index segment, Index i) {
    return static_cast<std::uint32_t>(segment * 1'000'003 + i);
  }

  YOKE_FUNCTION std::uint32_t operator()(Index segment, Index i) const {
    if (visits.size() > 0) ++visits(i);
    return term(segment, i);
  }
};

constexpr TreeHash tree_hash{2026};

template <class Offset>
std::vector<std::int64_t> documented_hashes(const std::vector<Offset>& offsets) {
  std::vector<std::int64_t> hashes;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    hashes.push_back(documented_hash(tree_hash, offsets[s + 1] - offsets[s], EmptyLanes::left_out,
                                     [&](Index t) { return Mixed::term(s, offsets[s] + t); }));
  }
  return hashes;
}

/// The segments have `margin` unused terms on each side.
template <class Offset = Index>
void check_order(const std::vector<Index>& lengths, Index margin = 0) {
  const std::vector<Offset> offsets = offsets_of<Offset>(lengths, margin);
  const Index terms = offsets.back() + margin;
  Array<int> visits(space(), {terms});
  Array<std::int64_t> hashes(space(), {lengths.size()});
  yoke::segmented_reduce(space(), "hash", terms, upload(offsets), tree_hash, Mixed{visits.view()},
                         hashes);
  CHECK(first_difference(download(hashes), documented_hashes(offsets)) == -1);
  std::vector<int> once(terms, 0);
  std::fill(once.begin() + margin, once.end() - margin, 1);
  CHECK(holds(visits, once));
}

TEST_CASE("a segment of each length is reduced in the documented order, and each term once") {
  std::vector<Index> lengths(300);
  std::iota(lengths.begin(), lengths.end(), 0);
  for (const Index edge : {512, 1024, 2048, 3072, 4096, 8192}) {
    for (const Index step : {-1, 0, 1, 5, 129}) lengths.push_back(edge + step);
  }
  check_order(lengths);
  std::reverse(lengths.begin(), lengths.end());
  check_order<std::int32_t>(lengths, 5000);
}

TEST_CASE("segments of even, skewed and no length") {
  Random random(1);
  check_order({});
  for (const Index length : {0, 1, 8, 9, 100, 1020, 1024, 1025}) {
    INFO("length ", length);
    check_order<std::uint32_t>(std::vector<Index>(1, length));
    check_order<std::int32_t>(
        std::vector<Index>(std::min<Index>(3000, 50'000 / (length + 1)), length));
  }
  for (const Index bits : {2, 5, 7, 10, 14}) {
    INFO("up to 2^", bits);
    check_order<std::uint64_t>(skewed_lengths(random, 3000 >> bits / 4, bits), bits);
  }

  // 129 and more chunks meet in two levels on a GPU.
  std::vector<Index> lengths = skewed_lengths(random, 5000, 1);
  lengths[0] = 128 * 1024 + 1;
  lengths[2500] = 300'001;
  lengths[2501] = 70'000;
  lengths[4999] = Index{130} * 1024;
  check_order(lengths);
}

TEST_CASE("segments of millions of terms" * doctest::test_suite("large")) {
  Random random(2);
  for (const Index longest : {20'000'000, 150'000'000}) {
    std::vector<Index> lengths = skewed_lengths(random, 20'000, 14);
    lengths[777] = longest;
    check_order(lengths);
  }
}

TEST_CASE("segments whose offsets pass 32 bits") {
  const auto check = [](const auto& offsets) {
    Array<std::int64_t> hashes(space(), {offsets.size() - 1});
    yoke::segmented_reduce(space(), "far", offsets.back(), upload(offsets), tree_hash, Mixed{},
                           hashes);
    CHECK(holds(hashes, documented_hashes(offsets)));
  };
  check(offsets_of<std::uint32_t>({3, 0, 20'000, 50}, (Index{1} << 31) - 1000));
  check(offsets_of<Index>({3, 0, 20'000, 50}, (Index{1} << 32) - 1000));
}

TEST_CASE("a segment's sum has the bits of the built-in sum, wherever it lies") {
  Random random(3);
  std::vector<Index> lengths = skewed_lengths(random, 100, 12);
  lengths.push_back(100'000);
  const std::vector<int> offsets = offsets_of<int>(lengths);
  std::vector<float> values = random.reals<float>(offsets.back());
  std::fill_n(values.begin(), offsets[10], -0.0F);
  const Array<float> x = upload(values);
  std::vector<float> expected(lengths.size());
  for (std::size_t s = 0; s < lengths.size(); ++s) {
    expected[s] = yoke::sum(space(), yoke::slice(x, yoke::between(offsets[s], offsets[s + 1])));
  }

  // The offsets run backwards in memory, and the results are a column.
  const Array<int> backwards = upload(std::vector<int>(offsets.rbegin(), offsets.rend()));
  Array<float, 2> table(space(), {lengths.size(), 3});
  yoke::segmented_reduce(space(), "sums", yoke::reversed(backwards), Sum<float>{}, x,
                         yoke::slice(table, yoke::all, 1));
  CHECK(holds(yoke::slice(table, yoke::all, 1), expected));
  CHECK(holds(yoke::slice(table, yoke::all, 2), std::vector<float>(lengths.size(), 0)));
}

TEST_CASE("segments with a large accumulator") {
  Random random(4);
  std::vector<Index> lengths = skewed_lengths(random, 200, 11);
  lengths.push_back(140'000);
  const std::vector<Index> offsets = offsets_of(lengths);
  Array<double> sums(space(), {lengths.size()});
  yoke::segmented_reduce(space(), "exact", offsets.back(), upload(offsets), BinnedSum{},
                         ScaledTerms{}, sums);
  std::vector<double> expected(lengths.size());
  for (std::size_t s = 0; s < lengths.size(); ++s) {
    expected[s] = ScaledTerms::sum(offsets[s], offsets[s + 1]);
  }
  CHECK(holds(sums, expected));
}

TEST_CASE("a recorded segmented reduction reads its offsets at each replay") {
  Array<Index> offsets(space(), {4});
  Array<std::int64_t> hashes(space(), {3});
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    yoke::segmented_reduce(space(), "hash", 50'000, offsets, tree_hash, Mixed{}, hashes);
  });
  CHECK(holds(hashes, {0, 0, 0}));
  for (const std::vector<Index>& now :
       {std::vector<Index>{0, 30'000, 30'005, 50'000}, {7, 7, 45'000, 45'100}}) {
    yoke::copy(space(), yoke::view(now), offsets);
    step.replay();
    CHECK(holds(hashes, documented_hashes(now)));
  }
}

TEST_CASE("wrong offsets stay within bounds, and all but a real GPU report them") {
  constexpr Index terms = 40'000;
  const auto error_for = [](const std::vector<Index>& offsets) {
    // The error breaks a pretend GPU for good.
    const ExecutionSpace exec = on_gpu() && !on_cuda() ? yoke::simulate_gpu() : space();
    const Index count = std::ssize(offsets) - 1;
    constexpr Index guard = 100;
    Array<int> visits(exec, {terms + guard});
    Array<std::int64_t> hashes(exec, {count + 2 * guard});
    const Array<Index> stored = upload(offsets, exec);
    const std::string error = error_of([&] {
      yoke::segmented_reduce(exec, "rows", terms, stored, tree_hash, Mixed{visits.view()},
                             yoke::slice(hashes, yoke::between(guard, guard + count)));
      exec.fence();
    });
    if (exec.kind() != yoke::BackendKind::sim) {
      const std::vector<std::int64_t> zeros(guard, 0);
      CHECK(holds(yoke::slice(visits, yoke::between(terms, terms + guard)),
                  std::vector<int>(guard, 0)));
      CHECK(holds(yoke::slice(hashes, yoke::between(0, guard)), zeros));
      CHECK(holds(yoke::slice(hashes, yoke::between(guard + count, 2 * guard + count)), zeros));
    }
    return error;
  };
  const auto check = [&](const std::vector<Index>& offsets, const char* message) {
    const std::string error = error_for(offsets);
    CHECK_MESSAGE(contains(error, on_cuda() ? "no error" : message), error);
  };
  check({0, 9000, 5000, terms},
        "rows: offsets(1) is 9000 and offsets(2) is 5000; offsets must not descend");
  check({-1, 5, 9}, "rows: offsets(0) is -1; an offset must lie from 0 to 40000");
  check({0, 5, terms + 1}, "rows: offsets(2) is 40001;");
  check({0, std::numeric_limits<Index>::max(), std::numeric_limits<Index>::min(), 5},
        "offsets(1) is 92");

  std::vector<Index> offsets = offsets_of(std::vector<Index>(8000, 5));
  offsets[6001] = 0;
  check(offsets, "offsets(6000) is 30000 and offsets(6001) is 0");

  // Overlapping segments race on `visits`, which only a real GPU gets far enough to do.
  Random random(5);
  for (Index& offset : offsets) offset = random.integer(-50, terms + 50);
  if (on_cuda()) check(offsets, "");
  check_order({3, 5000, 0, 17});
}

TEST_CASE("a segmented reduction's bad arguments are refused") {
  const Array<int> offsets = upload<int>({0, 1, 2, 4});
  Array<float> x(space(), {4}, "x");
  Array<float> sums(space(), {3}, "sums");
  const auto reduce = [](const auto& with_offsets, const auto& from, auto&& results) {
    yoke::segmented_reduce(space(), "rows", with_offsets, Sum<float>{}, from, results);
  };
  CHECK_ERROR(
      "rows: offsets has 4 elements and results (\"x\") has 4 elements; there must be one more",
      reduce(offsets, x, x));
  CHECK_ERROR("rows: offsets has 0 elements", reduce(View<int>(), x, View<float>()));
  CHECK_ERROR("rows: from (\"x\") and results overlap",
              reduce(offsets, x, yoke::slice(x, yoke::between(1, 4))));
  const MemorySpace memory = space().memory_space();
  CHECK_ERROR("rows: offsets and results overlap",
              reduce(View<int>(reinterpret_cast<int*>(x.data()), {4}, memory), sums,
                     View<float>(x.data(), {3}, memory)));
  CHECK_ERROR("the elements of results overlap each other",
              reduce(offsets, x, View<float, 1, Layout::strided>(sums.data(), {3}, {0}, memory)));

  int offsets_elsewhere[4] = {};
  float elsewhere[4] = {};
  const MemorySpace other = on_gpu() ? MemorySpace::host : MemorySpace::device;
  CHECK_ERROR(": offsets is in", reduce(View<int>(offsets_elsewhere, {4}, other), x, sums));
  CHECK_ERROR(": from is in", reduce(offsets, View<float>(elsewhere, {4}, other), sums));
  CHECK_ERROR(": results is in", reduce(offsets, x, View<float>(elsewhere, {3}, other)));

  Array<std::int64_t> hashes(space(), {3});
  CHECK_ERROR("rows: the count of terms is -1",
              yoke::segmented_reduce(space(), "rows", -1, offsets, tree_hash, Mixed{}, hashes));
}

}  // namespace
}  // namespace test
