#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>
#include <span>

#include "support/mirrored.hpp"

namespace test {
namespace {

template <class Key>
bool comes_before(Key a, Key b) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
    if (a == b) return std::signbit(a) && !std::signbit(b);
  }
  return a < b;
}

template <class Key>
std::vector<int> stable_order(const std::vector<Key>& keys) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return comes_before(keys[a], keys[b]); });
  return order;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const std::vector<int>& order) {
  std::vector<T> result;
  result.reserve(order.size());
  for (const int i : order) result.push_back(values[i]);
  return result;
}

/// A NaN's bits count too.
template <class T>
bool same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// Any bits, few values, a narrow band, clusters, one value, or an order that is nearly right.
template <class Key>
std::vector<Key> keys_of_kind(Random& random, Index count, int kind) {
  using Word = yoke::detail::Bits<Key>;
  const auto word = [&] {
    const auto high = static_cast<std::uint64_t>(random.integer(0, 0xffff'ffff));
    return static_cast<Word>(high << 32 | random.integer(0, 0xffff'ffff));
  };
  const Word base = word();
  std::vector<Key> keys;
  for (Index i = 0; i < count; ++i) {
    const Word top = static_cast<Word>(random.integer(0, 7)) << (8 * sizeof(Word) - 3);
    const Word choices[] = {word(),
                            top | -(top >> 1 & top),
                            base + word() % 3000,
                            top + (word() >> random.integer(8, 31)),
                            base,
                            static_cast<Word>(i % 1000 == 0 ? word() : count - i)};
    keys.push_back(std::bit_cast<Key>(choices[kind]));
  }
  return keys;
}

template <class Key>
void check_sorts(const std::vector<Key>& keys, const std::vector<int>& order) {
  const std::vector<Key> sorted = in_order(keys, order);
  auto alone = upload(keys);
  Array<int> found(space(), {keys.size()});
  yoke::argsort(space(), alone, found);
  CHECK(download(found) == order);
  yoke::sort(space(), alone);
  CHECK(same_bytes(download(alone), sorted));

  std::vector<Index> numbers(keys.size());
  std::iota(numbers.begin(), numbers.end(), Index{1} << 40);
  auto paired = upload(keys);
  auto values = upload(numbers);
  yoke::sort(space(), paired, values);
  CHECK(same_bytes(download(paired), sorted));
  CHECK(download(values) == in_order(numbers, order));
}

TEST_CASE_TEMPLATE("sorts give the stable order", Key, float, double, std::int32_t, std::uint32_t,
                   std::int64_t, std::uint64_t) {
  Random random(11);
  for (int kind = 0; kind < 6; ++kind) {
    for (const Index count : {random.integer(0, 2), random.integer(3, 40), random.integer(41, 5000),
                              random.integer(8000, kind % 3 == 0 ? 90'000 : 20'000)}) {
      CAPTURE(kind);
      CAPTURE(count);
      const std::vector<Key> keys = keys_of_kind<Key>(random, count, kind);
      check_sorts(keys, stable_order(keys));
    }
  }
}

TEST_CASE_TEMPLATE("long sorts give the stable order" * doctest::test_suite("large"), Key, float,
                   double, std::int32_t, std::uint64_t) {
  Random random(12);
  for (int kind = 0; kind < 6; ++kind) {
    const std::vector<Key> keys =
        keys_of_kind<Key>(random, random.integer(1'000'000, 3'000'000), kind);
    check_sorts(keys, stable_order(keys));
  }
}

TEST_CASE_TEMPLATE("NaNs sort last in their own order, and minus zero before zero", T, float,
                   double) {
  check_sorts<T>({3, -nan<T>, 1, nan<T>, -inf<T>}, {4, 2, 0, 1, 3});
  check_sorts<T>({0, -T{0}, 0}, {1, 0, 2});
  for (const Index count : {3000, 1'000'000}) {
    std::vector<T> keys{3, -nan<T>, 1, nan<T>, -inf<T>, 0, -T{0}};
    keys.resize(count, 2);
    std::vector<int> order{4, 6, 5, 2};
    for (int i = 7; i < count; ++i) order.push_back(i);
    order.insert(order.end(), {0, 1, 3});
    check_sorts(keys, order);
  }
}

struct Record {
  char bytes[3];

  bool operator==(const Record&) const = default;
};

TEST_CASE("a sort takes any strides, and rows of any type") {
  Random random(13);
  for (int round = 0; round < 24; ++round) {
    const Index count = random.integer(0, 300);
    Mirrored<float, 1> keys(random, scattered<1>(random, {count}));
    Mirrored<double, 2> rows(random, scattered<2>(random, {count, random.integer(1, 3)}));
    const auto sent_keys = keys.sent();
    const auto sent_rows = rows.sent();
    const Index columns = round % 2 == 0 ? sent_rows.extent(1) : 1;
    const auto old_keys = download(sent_keys);
    const auto old_rows = download(sent_rows);
    round % 2 == 0 ? yoke::sort(space(), sent_keys, sent_rows)
                   : yoke::sort(space(), sent_keys, yoke::slice(sent_rows, yoke::all, 0));
    const std::vector<int> order = stable_order(old_keys);
    for (Index i = 0; i < count; ++i) {
      keys.on_host()(i) = old_keys[order[i]];
      for (Index j = 0; j < columns; ++j) {
        rows.on_host()(i, j) = old_rows[order[i] * sent_rows.extent(1) + j];
      }
    }
    CHECK(keys.difference() == -1);
    CHECK(rows.difference() == -1);
  }
  auto keys = upload<int>({2, -1, 2, 0});
  auto records = upload<Record>({{"a"}, {"b"}, {"c"}, {"d"}});
  yoke::sort(space(), keys, records);
  CHECK(holds(records, {{"b"}, {"d"}, {"a"}, {"c"}}));
}

TEST_CASE_TEMPLATE("bin lists each cell's indices in ascending order", Position, std::int32_t,
                   std::uint32_t, std::int64_t) {
  Random random(14);
  for (const Index cells : {1, 2, 257, 4096, 100'000}) {
    for (const Index count : {0, 5, 30'000}) {
      std::vector<Position> cell_of(count), starts(cells + 1);
      for (Position& cell : cell_of) {
        cell = static_cast<Position>(random.coin() ? cells - 1 : random.integer(0, cells - 1));
        ++starts[cell + 1];
      }
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      auto found_starts = upload(std::vector<Position>(cells + 1, 9));
      Array<int> order(space(), {count});
      yoke::bin(space(), upload(cell_of), found_starts, order);
      CHECK(download(found_starts) == starts);
      CHECK(download(order) == stable_order(cell_of));
    }
  }
}

TEST_CASE("gather takes repeats, any strides and whole rows") {
  Random random(15);
  for (int round = 0; round < 20; ++round) {
    const Index rows = random.integer(1, 200), count = random.integer(0, 300),
                depth = random.integer(1, 3), width = random.integer(1, 40);
    std::vector<Index> order(count);
    for (Index& row : order) row = random.integer(0, rows - 1);
    Mirrored<float, 3> from(random, scattered<3>(random, {rows, depth, width})),
        to(random, scattered<3>(random, {count, depth, width}));
    yoke::gather(space(), upload(order), from.sent(), to.sent());
    for (Index i = 0; i < count; ++i) {
      yoke::copy(serial(), yoke::slice(from.on_host(), order[i], yoke::all, yoke::all),
                 yoke::slice(to.on_host(), i, yoke::all, yoke::all));
    }
    CHECK(to.difference() == -1);
  }
}

TEST_CASE("gather takes rows of every short size and alignment") {
  const std::vector<int> order{2, 2, 0, 1};
  for (const Index offset : {0, 1, 4, 8}) {
    for (Index bytes = 1; bytes <= 80; ++bytes) {
      std::vector<std::uint8_t> all(offset + 3 * bytes), expected;
      std::iota(all.begin(), all.end(), 1);
      for (const int row : order) {
        std::copy_n(all.begin() + offset + row * bytes, bytes, std::back_inserter(expected));
      }
      auto from = upload(all);
      Array<std::uint8_t> to(space(), {4 * bytes});
      const auto rows_of = [&](std::uint8_t* data, Index count) {
        return View<std::uint8_t, 2>(data, {count, bytes}, space().memory_space());
      };
      yoke::gather(space(), upload(order), rows_of(from.data() + offset, 3), rows_of(to.data(), 4));
      REQUIRE_MESSAGE(download(to) == expected, bytes, " bytes at ", offset);
    }
  }
}

TEST_CASE("compact keeps indices in order, and asks once about each") {
  Random random(16);
  for (const Index n : {0, 1, 8, 39, 5000, 200'001, (1 << 21) + 13}) {
    for (const int percent : {0, 3, 50, 100}) {
      if (n > 1 << 21 && percent != 50) continue;
      std::vector<int> alive(n), expected;
      for (int i = 0; i < n; ++i) {
        alive[i] = random.integer(0, 99) < percent ? 1 : 0;
        if (alive[i] != 0) expected.push_back(i);
      }
      const Index kept = std::ssize(expected);
      expected.resize(n, -1);
      auto flags = upload(alive);
      auto indices = upload(std::vector<int>(n, -1));
      const auto flag = flags.view();
      CHECK(yoke::compact(space(), "alive", n,
                          YOKE_KERNEL((Index i) { return (flag(i) += 2) == 3; }), indices) == kept);
      CHECK(download(indices) == expected);

      yoke::fill(space(), -1, indices);
      auto count = upload<Index, 0>({-1}, {});
      yoke::compact(space(), "alive", n, YOKE_KERNEL((Index i) { return flag(i) == 3; }), indices,
                    count);
      CHECK(holds(count, {kept}));
      CHECK(download(indices) == expected);
    }
  }
}

TEST_CASE("sorts, bins and compactions can be recorded") {
  auto keys = upload<int>({0, 0, 0});
  Array<int> starts(space(), {3}), order(space(), {3}), odd(space(), {3});
  Array<Index, 0> count(space(), {});
  const auto key = keys.view();
  const auto is_odd = YOKE_KERNEL((Index i) { return key(i) == 1; });
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    yoke::bin(space(), keys, starts, order);
    yoke::sort(space(), keys);
    yoke::compact(space(), "odd", 3, is_odd, odd, count);
  });
  yoke::copy(space(), upload<int>({1, 0, 1}), keys);
  step.replay();
  CHECK(holds(starts, {0, 1, 3}));
  CHECK(holds(order, {1, 0, 2}));
  CHECK(holds(keys, {0, 1, 1}));
  CHECK(holds(odd, {1, 2, 0}));
  CHECK(holds(count, {2}));
}

TEST_CASE("an entry that is out of range is named by the next wait") {
  auto x = upload<double>({1, 2, 3}), y = upload<double>({4, 5, 6});
  Array<int> starts(space(), {3}), order(space(), {3});
  CHECK_ERROR("gather: order(1) is 3, but from has 3 rows",
              yoke::gather(space(), upload<int>({0, 3, 1}), x, y);
              space().fence());
  CHECK_ERROR("order(2) is -1", yoke::gather(space(), upload<Index>({0, 1, -1}), x, y);
              yoke::sum(space(), y));
  CHECK_ERROR("bin: cell_of(0) is 2, but starts has room for 2 cells",
              yoke::bin(space(), upload<int>({2, 0, 1}), starts, order);
              download(order));
  CHECK_ERROR("cell_of(1) is 4294967296",
              yoke::bin(space(), upload<Index>({0, Index{1} << 32, 1}), starts, order);
              space().fence());
  CHECK(yoke::sum(space(), x) == 6);
}

TEST_CASE("the operations on indices refuse what would lose data") {
  auto x = upload<double>({3, 2, 1}), few = upload<double>({0, 0});
  auto order = upload<int>({2, 1, 0}), other = upload<int>({0, 0, 0});
  Array<int> none(space(), {0});
  CHECK_ERROR("overlap", yoke::gather(space(), order, x, x));
  CHECK_ERROR("overlap", yoke::sort(space(), x, x));
  CHECK_ERROR("overlap", yoke::argsort(space(), order, order));
  CHECK_ERROR("overlap", yoke::bin(space(), order, other, order));
  CHECK_ERROR("keys has 3 elements and values has 2", yoke::sort(space(), x, few));
  CHECK_ERROR("a row for each entry of order", yoke::gather(space(), order, x, few));
  CHECK_ERROR("starts is empty", yoke::bin(space(), order, none, other));
  CHECK(holds(x, {3, 2, 1}));
  CHECK(holds(order, {2, 1, 0}));

  const auto all = YOKE_KERNEL((Index) { return true; });
  CHECK_ERROR("5 indices were kept, but indices has 3",
              yoke::compact(space(), "all", 5, all, order));
  auto longer = upload<int>({-1, -1, -1, -1});
  CHECK_ERROR(
      "2097153 indices were kept, but indices has 3",
      yoke::compact(space(), "all", (1 << 21) + 1, all, yoke::slice(longer, yoke::between(0, 3))));
  CHECK(holds(longer, {0, 1, 2, -1}));
  CHECK_ERROR("use 64-bit integers", yoke::compact(space(), "all", Index{1} << 32, all, order));
  CHECK_ERROR("the count of indices is -1", yoke::compact(space(), "all", -1, all, order));
}

}  // namespace
}  // namespace test
