#include "support/mirrored.hpp"

namespace test {
namespace {

using yoke::all;
using yoke::slice;

/// `serial` takes one `gemm` per member, so this also shows that a batch has their bits.
template <class T>
void check_batch(Random& random, const Geometry<3>& a_at, const Geometry<3>& b_at,
                 const Geometry<3>& c_at, T scale = 1) {
  Mirrored<T, 3> a(random, a_at);
  Mirrored<T, 3> b(random, b_at);
  Mirrored<T, 3> c(random, c_at);
  a.transform([&](T value) { return value * scale; });
  b.transform([&](T value) { return value * scale; });
  const T alpha = random.real<T>();
  const T beta = scale != 1 || random.coin() ? 0 : random.real<T>();
  if (beta == 0) c.transform([](T) { return nan<T>; });
  yoke::gemm_batched(space(), alpha, a.sent(), b.sent(), beta, c.sent());
  for (Index i = 0; i < c_at.extents[0]; ++i) {
    const auto member = [&](auto batch) { return slice(batch, i % batch.extent(0), all, all); };
    yoke::gemm(reference(), alpha, member(a.on_host()), member(b.on_host()), beta,
               member(c.on_host()));
  }
  REQUIRE(c.difference() == -1);
}

TEST_CASE_TEMPLATE("gemm_batched is gemm on each member, for any strides", T, float, double) {
  Random random(1);
  for (int round = 0; round < 90; ++round) {
    const auto longest = random.pick<Index>({4, 9, 17, 40});
    const auto side = [&] { return random.integer(round % 10 == 0 ? 0 : 1, longest); };
    const Index count = random.integer(round % 15 == 0 ? 0 : 1, 300 / longest);
    const Index m = side();
    const Index n = side();
    const Index k = side();
    INFO("round ", round, ": ", count, " of ", m, "x", n, "x", k);
    const auto a = scattered<3>(random, {round % 7 == 0 ? 1 : count, m, k});
    const auto b = scattered<3>(random, {round % 5 == 0 ? 1 : count, k, n});
    check_batch<T>(random, a, b, scattered<3>(random, {count, m, n}));
  }
}

TEST_CASE_TEMPLATE("gemm_batched on many dense members, and on long ones", T, float, double) {
  Random random(2);
  const auto check = [&](Index count, Index side, Index k, T scale = 1) {
    INFO(count, " of ", side, "x", side, "x", k);
    check_batch<T>(random, dense<3>({count, side, k}), dense<3>({count, k, side}),
                   dense<3>({count, side, side}), scale);
  };
  check(2500, 3, 3);
  check(300, 8, 8);
  check(30, 32, 32);
  check(31, 4, 1600);
  const T vanishing = std::sqrt(std::numeric_limits<T>::min()) * std::numeric_limits<T>::epsilon();
  for (const Index side : {3, 7}) check(20, side, side, vanishing);
}

TEST_CASE("gemm_batched with alpha = 0 reads neither A nor B") {
  for (const Index side : {2, 8, 30}) {
    Array<double, 3> a(space(), {3, side, side});
    Array<double, 3> c(space(), a.extents());
    yoke::fill(space(), nan<double>, a);
    yoke::fill(space(), 5, c);
    yoke::gemm_batched(space(), upload<double, 0>({0}, {}), a, a, 2, c);
    CHECK(holds(c, std::vector<double>(c.size(), 10)));
  }
}

TEST_CASE("gemm_batched refuses what does not fit") {
  const Array<float, 3> a(space(), {4, 2, 3});
  Array<float, 3> c = upload<float, 3>(std::vector<float>(20, 7), {5, 2, 2});
  const auto product = [&](const yoke::Extents<3>& b_extents) {
    yoke::gemm_batched(space(), 1, a, Array<float, 3>(space(), b_extents), 0, c);
  };
  CHECK_ERROR("gemm_batched: A is 4x2x3 and B is 4x2x2; A's columns", product({4, 2, 2}));
  CHECK_ERROR("C's matrices must be 2x6", product({4, 3, 6}));
  CHECK_ERROR("as many matrices as C, or one", product({5, 3, 2}));
  CHECK_ERROR("A and C overlap", yoke::gemm_batched(space(), 1, c, c, 0, c));
  CHECK(holds(c, std::vector<float>(20, 7)));
}

}  // namespace
}  // namespace test
