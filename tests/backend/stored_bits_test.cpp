// Users store results and compare them across releases, so these fingerprints must never change.
// host/definition_test.cpp shows that the results behind them are right.

#include <bit>

#include "support/functions.hpp"
#include "support/sparse.hpp"

namespace test {
namespace {

template <class T>
std::uint64_t fingerprint(const std::vector<T>& values) {
  std::uint64_t hash = 0;
  for (const double value : values) {
    hash = std::rotl(hash, 29) * 0x100000001b3U + std::bit_cast<std::uint64_t>(value);
  }
  return hash;
}

template <class T>
std::vector<std::uint64_t> fingerprints() {
  Random random(2026);
  const auto a = upload<T, 2>(random.reals<T>(Index{24} * 5000), {24, 5000});
  auto b = upload<T, 2>(random.reals<T>(a.size()), a.extents());
  const std::vector<T> reductions{yoke::sum(space(), a), yoke::dot(space(), a, b),
                                  yoke::norm1(space(), a), yoke::norm2(space(), a)};
  yoke::axpby(space(), 0.3, a, 0.9, b);

  auto split = upload<T, 2>(random.reals<T>(Index{24} * 24), {24, 24});
  auto whole = upload<T, 2>(download(split), {24, 24});
  auto y = upload(random.reals<T>(24));
  const auto some = yoke::between(0, 700);
  yoke::gemm(space(), 0.3, a, yoke::transposed(b), 0.9, split);
  yoke::gemm(space(), 0.3, yoke::slice(a, yoke::all, some),
             yoke::transposed(yoke::slice(b, yoke::all, some)), 0.9, whole);
  yoke::gemv(space(), 0.3, a, yoke::slice(b, 0, yoke::all), 0.9, y);
  return {fingerprint(reductions), fingerprint(download(b)), fingerprint(download(split)),
          fingerprint(download(whole)), fingerprint(download(y))};
}

/// Of users' kernels, and of the operations that are written on them.
template <class T>
std::uint64_t pattern_fingerprint() {
  Random random(2027);
  auto x = upload(random.reals<T>(70'000));
  Array<T> y(space(), x.extents());
  const auto u = x.view();
  const auto v = y.view();
  yoke::convolve(space(), upload(random.reals<T>(9)), x, y);
  yoke::parallel_for(space(), "mix", u.size(),
                     YOKE_KERNEL((Index i) { u(i) = u(i) * v(i) + u(i) / (2 + v(i) * v(i)); }));
  yoke::parallel_scan(space(), "scan", yoke::Scan::inclusive, yoke::Sum<T>{}, x, y, yoke::no_total);
  std::vector<T> results = download(y);
  results.push_back(yoke::parallel_reduce(space(), "energy", u.size(), yoke::Sum<T>{},
                                          YOKE_KERNEL((Index i) { return u(i) * v(i); })));
  return fingerprint(results);
}

TEST_CASE("kernels give the bits that they have always had") {
  CHECK(pattern_fingerprint<float>() == 0xa6d3fc9bae07af73);
  CHECK(pattern_fingerprint<double>() == 0x1a7bf2d823a3d9a6);
}

TEST_CASE("sparse matrices and solvers give the bits that they have always had") {
  namespace solvers = yoke::solvers;
  Random random(2030);
  HostTriplets<float> listed = diffusion<float>(13);
  for (Index j = 0; j < listed.rows; ++j) listed.add(7, j, random.real<float>() / 64);
  const auto a = listed.on();
  const auto b = upload(random.reals<float>(a.rows()));
  Array<float> x(space(), b.extents());
  const solvers::Options briefly{.max_iterations = 4, .restart = 3};
  solvers::cg(space(), a, b, x, briefly, solvers::Jacobi(space(), a));
  solvers::bicgstab(space(), a, b, x, briefly, solvers::BlockJacobi(space(), a, 6));
  solvers::gmres(space(), a, b, x, briefly, solvers::Chebyshev(space(), a, 1));
  CHECK(fingerprint(download(x)) == 0x504285c56a9f3b8c);
}

TEST_CASE("segmented reductions and block scans give the bits that they have always had") {
  Random random(2028);
  std::vector<int> offsets{0};
  for (int length = 0; length < 20'000; length += 1 + length / 8)
    offsets.push_back(offsets.back() + length);
  auto x = upload(random.reals<float>(offsets.back()));
  Array<float> sums(space(), {offsets.size() - 1});
  yoke::segmented_reduce(space(), "sums", upload(offsets), yoke::Sum<float>{}, x, sums);
  CHECK(fingerprint(download(sums)) == 0x62be41e0ea7abbfc);

  const auto u = x.view();
  yoke::parallel_blocks(
      space(), "scans", yoke::Grid<1>({20}, {1000}), YOKE_KERNEL((yoke::Block<1>& block) {
        block.scan(
            yoke::Scan::inclusive, yoke::Sum<float>{},
            [&](yoke::Item<1> item) { return u(item.global[0]); },
            [&](yoke::Item<1> item, float prefix) { u(item.global[0]) = prefix; });
      }));
  CHECK(fingerprint(download(x)) == 0x355a61ff2f35d810);
}

template <class T>
std::uint64_t function_fingerprint() {
  const Arguments<T> arguments = hard_arguments<T>(20'000, 2029);
  std::vector<T> results;
  for (const MathFunction<T>& function : math_functions<T>()) {
    for (const T result : results_of(function, arguments)) {
      results.push_back(std::isnan(result) ? 7 : result);
    }
  }
  return fingerprint(results);
}

/// Of each kind of draw after each other, and of a scatter sum whose terms are rounded.
template <class T>
std::uint64_t particle_fingerprint() {
  Array<T, 2> draws(space(), {20'000, 4});
  yoke::ScatterSum<T> scatter(space(), {7000}, 0x1p40);
  const auto to = draws.view();
  const auto into = scatter.view();
  yoke::parallel_for(space(), "draw", to.extent(0), YOKE_KERNEL((Index id) {
                       yoke::Random random(2030, id, 1);
                       to(id, 0) = random.normal<T>();
                       to(id, 1) = random.uniform<T>();
                       to(id, 2) = static_cast<T>(random.below(Index{3} << id % 60));
                       to(id, 3) = random.normal<T>();
                       into(random.below(7000)) += random.normal<T>();
                     }));
  Array<T> sums(space(), scatter.extents());
  scatter.collect(sums);
  return fingerprint(download(draws)) + fingerprint(download(sums));
}

TEST_CASE("functions, random numbers and scatter sums give the bits that they have always had") {
  CHECK(function_fingerprint<float>() == 0xa214a1d35ed2386d);
  CHECK(function_fingerprint<double>() == 0x2ae5892c6db66ba3);
  CHECK(particle_fingerprint<float>() == 0x3c112e5c7f648558);
  CHECK(particle_fingerprint<double>() == 0xa65ebcfcb4d3680c);
}

TEST_CASE("results have the bits that they have always had") {
  const std::vector<std::uint64_t> floats{0x5802cc0960eb6b7b, 0x9150ea28f50b5cc7,
                                          0xede9573829ee05d1, 0x75c4997d2746d8bd,
                                          0xa27f44123d916a54};
  const std::vector<std::uint64_t> doubles{0x01ee1f53d661747b, 0x1b050abfc75bb880,
                                           0xdc2b819f487cea9a, 0xf962757751937d1d,
                                           0x4fc2c80103b4d5f0};
  const auto found_floats = fingerprints<float>();
  const auto found_doubles = fingerprints<double>();
  for (std::size_t i = 0; i < floats.size(); ++i) {
    CHECK(found_floats[i] == floats[i]);
    CHECK(found_doubles[i] == doubles[i]);
  }
}

}  // namespace
}  // namespace test
