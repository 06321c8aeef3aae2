#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <span>

#include "support/support.hpp"

namespace test {
namespace {

using yoke::all;
using yoke::between;
using yoke::slice;

template <class A>
concept HasView = requires(A&& source) { yoke::view(std::forward<A>(source)); };
template <class A>
concept HasViewMember = requires(A&& source) { std::forward<A>(source).view(); };
template <class A>
concept Transposes = requires(A&& source) { yoke::transposed(std::forward<A>(source)); };
template <class A>
concept Scales = requires(A&& source) { yoke::scale(space(), 2, std::forward<A>(source)); };

static_assert(std::is_trivially_copyable_v<View<float, 3>>);
static_assert(!std::is_copy_constructible_v<Array<float>> &&
              std::is_nothrow_move_constructible_v<Array<float>>);
static_assert(
    std::is_same_v<decltype(std::declval<const Array<float>&>().view()), View<const float>>);
static_assert(HasView<Array<float>&> && !HasView<Array<float>>);
static_assert(HasViewMember<Array<float>&> && !HasViewMember<Array<float>>);
static_assert(HasView<std::vector<float>&> && !HasView<std::vector<float>> &&
              HasView<std::span<float>>);
static_assert(Transposes<View<float, 2>> && !Transposes<Array<float, 2>>);
static_assert(Scales<View<float>> && !Scales<View<const float>> && !Scales<const Array<float>&> &&
              !Scales<View<int>>);
static_assert(std::is_convertible_v<View<float, 2>, View<const float, 2, Layout::strided>>);
static_assert(!std::is_convertible_v<View<const float>, View<float>>);
static_assert(!std::is_convertible_v<View<float, 2, Layout::column_major>, View<float, 2>>);
static_assert(!std::is_constructible_v<yoke::Extents<2>, int> &&
              !std::is_constructible_v<yoke::Extents<1>, double>);

TEST_CASE("subscripts follow the layout and the pitch") {
  std::array<int, 12> cells{};
  std::iota(cells.begin(), cells.end(), 0);
  CHECK(yoke::view<2>(cells, {3, 4})(1, 2) == 6);
  CHECK(yoke::view<2, Layout::column_major>(cells, {3, 4})(1, 2) == 7);
  CHECK(View<int, 2>(cells.data(), {2, 3}, {5, 1})(1, 2) == 7);
  CHECK(View<int, 1, Layout::strided>(&cells[11], {3}, {-2})(2U) == 7);
  CHECK(View<int, 0>(&cells[7], {})() == 7);
}

TEST_CASE("slices keep a unit stride where there is one") {
  std::vector<float> cells(24);
  std::iota(cells.begin(), cells.end(), 0.0F);
  const auto a = yoke::view<3>(cells, {2, 3, 4});
  const View<float, 2> plane = slice(a, 1, between(1, 3), between(0, 2));
  const View<float, 2, Layout::column_major> turned = yoke::transposed(plane);
  const auto stepped = slice(a, all, 2, between(3, -1, -2));
  static_assert(decltype(stepped)::layout == Layout::strided);
  CHECK(download(plane, serial()) == std::vector<float>{16, 17, 20, 21});
  CHECK(download(turned, serial()) == std::vector<float>{16, 20, 17, 21});
  CHECK(download(stepped, serial()) == std::vector<float>{11, 9, 23, 21});
  CHECK(slice(a, 1, 2, 3)() == 23);
  CHECK(slice(a, all, between(3, 3), all).size() == 0);
  CHECK(slice(a, all, between(2, 1), all).size() == 0);
  CHECK(yoke::reversed(View<float>()).size() == 0);
}

TEST_CASE("a bad slice or view is refused") {
  std::vector<float> cells(12);
  const auto a = yoke::view<2>(cells, {3, 4});
  CHECK_ERROR("slice: subscript 3 is outside dimension 0, whose extent is 3", slice(a, 3, all));
  CHECK_ERROR("subscript -1", slice(a, all, -1));
  CHECK_ERROR("between(1, 5) is outside dimension 1", slice(a, all, between(1, 5)));
  CHECK_ERROR("between(4, 0, -1) is outside", slice(a, all, between(4, 0, -1)));
  CHECK_ERROR("the step in dimension 1 is 0", slice(a, all, between(0, 4, 0)));
  CHECK_ERROR("holds 12 elements and the extents are 5x3", yoke::view<2>(cells, {5, 3}));
  CHECK_ERROR("cannot be negative", yoke::view(cells.data(), -1));
  CHECK_ERROR("the pointer is null", View<float>(nullptr, {3}));
  CHECK_ERROR("last stride must be 1", View<float, 2>(cells.data(), {2, 2}, {4, 2}));
  CHECK_ERROR("overflow", View<float, 1, Layout::strided>(cells.data(), {3},
                                                          {std::numeric_limits<Index>::min()}));
}

TEST_CASE("the overlap tests agree with listing every element") {
  Random random(25);
  std::vector<float> cells(1000);
  for (int round = 0; round < 4000; ++round) {
    const yoke::Extents<3> extents{random.integer(1, 3), random.integer(1, 4),
                                   random.integer(1, 3)};
    const auto draw = [&](std::set<const float*>& elements) {
      const yoke::Strides<3> strides{random.integer(-30, 30), random.integer(-9, 9),
                                     random.integer(-4, 4)};
      const View<float, 3, Layout::strided> view(&cells[random.integer(480, 520)], extents,
                                                 strides);
      for (Index i = 0; i < view.size(); ++i) {
        elements.insert(
            &view(i / extents[2] / extents[1], i / extents[2] % extents[1], i % extents[2]));
      }
      return view;
    };
    std::set<const float*> read;
    std::set<const float*> written;
    const auto from = draw(read);
    const auto to = draw(written);
    if (from.data() == to.data()) continue;
    const bool shared = std::any_of(read.begin(), read.end(),
                                    [&](const float* at) { return written.contains(at); });
    const char* expected = shared                                           ? "overlap in memory"
                           : static_cast<Index>(written.size()) < to.size() ? "overlap each other"
                                                                            : "no error";
    CAPTURE(round);
    CHECK_ERROR(expected, yoke::copy(serial(), from, to));
  }
}

TEST_CASE("long interleaved views with unequal steps are told apart") {
  std::vector<std::uint8_t> cells(30'000'000);
  cells[4] = 1;
  const auto x = yoke::view(cells);
  yoke::copy(serial(), slice(x, between(0, 20'000'000, 4)), slice(x, between(1, 30'000'000, 6)));
  CHECK(cells[7] == 1);
}

}  // namespace
}  // namespace test
