#include "support/mirrored.hpp"

namespace test {
namespace {

using yoke::all;
using yoke::between;
using yoke::slice;

struct Colour {
  std::uint8_t red, green, blue;
  bool operator==(const Colour&) const = default;
};

std::vector<float> count_from_zero(Index count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

/// Copies between random geometries in two memory spaces, against loops written out here.
template <class T>
void check_copy(Random& random, MemorySpace from_space, MemorySpace to_space) {
  const yoke::Extents<3> extents{random.integer(0, 6), random.integer(1, 9),
                                 random.pick<Index>({1, 3, 16, 50})};
  const Geometry<3> from = scattered(random, extents);
  const Geometry<3> to = random.integer(0, 3) == 0 ? from : scattered(random, extents);
  const auto noise = [&](Index count) {
    std::vector<std::uint8_t> bytes(count * sizeof(T));
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random.integer(0, 255));
    std::vector<T> values(count);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  };
  const auto place = [](T* data, const Geometry<3>& geometry, MemorySpace memory) {
    return View<T, 3, Layout::strided>(data + geometry.offset, geometry.extents, geometry.strides,
                                       memory);
  };
  std::vector<T> source = noise(from.span);
  std::vector<T> expected = noise(to.span);
  Array<T> from_array(space(), {from.span}, "", from_space);
  Array<T> to_array(space(), {to.span}, "", to_space);
  yoke::copy(space(), yoke::view(source), from_array);
  yoke::copy(space(), yoke::view(expected), to_array);

  yoke::copy(space(), place(from_array.data(), from, from_array.memory_space()),
             place(to_array.data(), to, to_array.memory_space()));
  const auto read = place(source.data(), from, MemorySpace::host);
  const auto write = place(expected.data(), to, MemorySpace::host);
  for (Index i = 0; i < extents[0]; ++i) {
    for (Index j = 0; j < extents[1]; ++j) {
      for (Index k = 0; k < extents[2]; ++k) write(i, j, k) = read(i, j, k);
    }
  }
  REQUIRE(holds(to_array, expected));
}

TEST_CASE_TEMPLATE("copy joins any spaces, layouts and strides", T, std::uint8_t, std::int16_t,
                   Colour, std::int32_t, std::int64_t, std::array<std::int64_t, 6>) {
  Random random(1);
  constexpr MemorySpace spaces[] = {MemorySpace::host, MemorySpace::pinned, MemorySpace::unified,
                                    MemorySpace::device};
  for (const MemorySpace from : spaces) {
    for (const MemorySpace to : spaces) {
      for (int round = 0; round < 6; ++round) {
        INFO(std::string(to_string(from)), " to ", std::string(to_string(to)), ", round ", round);
        check_copy<T>(random, from, to);
      }
    }
  }
}

TEST_CASE("a column goes to the host and back, and the other cells stay") {
  auto a = upload<float, 2>(count_from_zero(16), {4, 4});
  std::vector<float> column = download(slice(a, all, 1));
  CHECK(column == std::vector<float>{1, 5, 9, 13});
  for (float& value : column) value = -value;
  yoke::copy(space(), yoke::view(column), slice(a, all, 1));
  CHECK(holds(a, {0, -1, 2, 3, 4, -5, 6, 7, 8, -9, 10, 11, 12, -13, 14, 15}));
}

TEST_CASE("a strided copy longer than a staging buffer goes both ways") {
  constexpr Index count = 2'500'001;
  const std::vector<float> values = count_from_zero(count);
  Array<float> there(space(), {count});
  yoke::copy(space(), yoke::reversed(yoke::view(values)), there);
  CHECK(holds(there, {values.rbegin(), values.rend()}));
  CHECK(holds(yoke::reversed(there), values));
}

TEST_CASE("a source with a stride of 0 repeats") {
  const std::vector<float> row{1, 2, 3};
  Array<float, 2> a(space(), {2, 3});
  yoke::copy(space(), View<const float, 2>(row.data(), {2, 3}, {0, 1}), a);
  CHECK(holds(a, {1, 2, 3, 1, 2, 3}));
  yoke::copy(space(), View<const float, 2, Layout::strided>(row.data(), {2, 3}, {1, 0}), a);
  CHECK(holds(a, {1, 1, 1, 2, 2, 2}));
}

TEST_CASE("a rank-6 transpose reverses every subscript") {
  const std::vector<float> values = count_from_zero(144);
  const auto a = upload<float, 6>(values, {2, 3, 2, 2, 3, 2});
  Array<float, 6> b(space(), a.extents());
  yoke::copy(space(), yoke::transposed(a), b);
  const std::vector<float> result = download(b);
  CHECK(yoke::view<6>(result, b.extents())(1, 2, 0, 1, 0, 0) ==
        yoke::view<6>(values, a.extents())(0, 0, 1, 0, 2, 1));
  CHECK(holds(yoke::transposed(b), values));
}

TEST_CASE("overlap is refused, and interleaving is not") {
  auto x = upload(count_from_zero(6));
  CHECK_ERROR("copy: from and to overlap",
              yoke::copy(space(), slice(x, between(0, 5)), slice(x, between(1, 6))));
  CHECK_ERROR("overlap", yoke::copy(space(), yoke::reversed(x), x));
  yoke::copy(space(), x, x);
  CHECK(holds(x, {0, 1, 2, 3, 4, 5}));
  yoke::copy(space(), slice(x, between(0, 6, 2)), slice(x, between(1, 6, 2)));
  CHECK(holds(x, {0, 0, 2, 2, 4, 4}));
}

TEST_CASE("fill takes any element type") {
  Array<Colour, 2> image(space(), {2, 3});
  yoke::fill(space(), Colour{1, 2, 3}, slice(image, all, between(1, 3)));
  CHECK(holds(image, {{}, {1, 2, 3}, {1, 2, 3}, {}, {1, 2, 3}, {1, 2, 3}}));

  Array<int> counts(space(), {100'003});
  yoke::fill(space(), -7, counts);
  CHECK(holds(counts, std::vector<int>(100'003, -7)));
  yoke::fill(space(), upload<int, 0>({9}, {}), counts);
  CHECK(holds(counts, std::vector<int>(100'003, 9)));
}

}  // namespace
}  // namespace test
