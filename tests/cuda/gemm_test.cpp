// Products large enough for each of the GPU's tiles and for shared places, held against `cpu`.

#include "support/half_products.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/cuda/gemm_kernels.hpp"

namespace test {
namespace {

using yoke::BFloat16;
using yoke::Float16;

const ExecutionSpace& cpu() {
  static const ExecutionSpace exec = yoke::select_space("cpu");
  return exec;
}

struct Sides {
  Index m, n, k;
};

/// Calls `check(a, b, c)` with dense geometries in each pair of layouts.
template <class Check>
void for_all_transposes(Sides sides, Index padding, const Check& check) {
  for (const Layout a : {Layout::row_major, Layout::column_major}) {
    for (const Layout b : {Layout::row_major, Layout::column_major}) {
      INFO(sides.m, "x", sides.n, "x", sides.k, ", layouts ", static_cast<int>(a), " and ",
           static_cast<int>(b), ", padding ", padding);
      check(dense<2>({sides.m, sides.k}, a, 0, padding),
            dense<2>({sides.k, sides.n}, b, 0, padding),
            dense<2>({sides.m, sides.n}, Layout::row_major, 0, padding));
    }
  }
}

template <class T>
void check_large(Random& random, Sides sides, Index padding, T scale, T beta) {
  for_all_transposes(sides, padding, [&](auto a_at, auto b_at, auto c_at) {
    Mirrored<T, 2> a(random, a_at);
    Mirrored<T, 2> b(random, b_at);
    Mirrored<T, 2> c(random, c_at);
    a.transform([&](T value) { return value * scale; });
    b.transform([&](T value) { return value * scale; });
    if (beta == 0) c.transform([](T) { return nan<T>; });
    yoke::gemm(space(), 0.7, a.sent(), b.sent(), beta, c.sent());
    yoke::gemm(cpu(), 0.7, a.on_host(), b.on_host(), beta, c.on_host());
    REQUIRE(c.difference() == -1);
  });
}

TEST_CASE_TEMPLATE("a large gemm has the CPU's bits", T, float, double) {
  Random random(1);
  check_large<T>(random, {2180, 2052, 1400}, 0, 1, 0);
  check_large<T>(random, {2051, 2177, 1401}, 0, 1, T{0.5});
  check_large<T>(random, {1205, 499, 1803}, 1, 1, 0);
  check_large<T>(random, {900, 1300, 704}, 0, 1, T{0.5});
  check_large<T>(random, {640, 640, 3000}, 0, 1, T{0.5});
  check_large<T>(random, {380, 500, 999}, 1, 1, 0);
}

TEST_CASE_TEMPLATE("a large gemm keeps the sign of sums that underflow", T, float, double) {
  Random random(2);
  const T vanishing = std::sqrt(std::numeric_limits<T>::min()) * std::numeric_limits<T>::epsilon();
  check_large<T>(random, {1400, 1536, 22}, 0, vanishing, 0);
}

/// Sides from 100 to 3,000, evenly spread in their logarithms.
Sides any_sides(Random& random) {
  const auto side = [&] {
    return std::llround(100 * std::pow(30, std::abs(random.real<double>())));
  };
  return {side(), side(), side()};
}

TEST_CASE_TEMPLATE("a large gemm of any shape and strides has the CPU's bits", T, float, double) {
  Random random(6);
  const T vanishing = std::sqrt(std::numeric_limits<T>::min()) * std::numeric_limits<T>::epsilon();
  for (int round = 0; round < 120; ++round) {
    const Sides sides = any_sides(random);
    INFO("round ", round, ": ", sides.m, "x", sides.n, "x", sides.k);
    Mirrored<T, 2> a(random, scattered<2>(random, {sides.m, sides.k}));
    Mirrored<T, 2> b(random, scattered<2>(random, {sides.k, sides.n}));
    Mirrored<T, 2> c(random, scattered<2>(random, {sides.m, sides.n}));
    if (round % 4 == 0) {  // Padding past the end of k must keep a sum of −0.
      a.transform([&](T value) { return value * vanishing; });
      b.transform([&](T value) { return value * vanishing; });
    }
    const T beta = round % 2 == 0 ? 0 : T{0.5};
    yoke::gemm(space(), 0.7, a.sent(), b.sent(), beta, c.sent());
    yoke::gemm(cpu(), 0.7, a.on_host(), b.on_host(), beta, c.on_host());
    REQUIRE(c.difference() == -1);
  }
}

TEST_CASE_TEMPLATE("a large gemm in a batch with a short last chain has the CPU's bits", T, float,
                   double) {
  Random random(7);
  for (const Index members : {2, 3, 5}) {
    Mirrored<T, 3> a(random, dense<3>({members, 333, 4700}));
    Mirrored<T, 3> b(random, dense<3>({members, 4700, 411}));
    Mirrored<T, 3> c(random, dense<3>({members, 333, 411}));
    yoke::gemm_batched(space(), 0.7, a.sent(), b.sent(), 0.5, c.sent());
    yoke::gemm_batched(cpu(), 0.7, a.on_host(), b.on_host(), 0.5, c.on_host());
    REQUIRE(c.difference() == -1);
  }
}

TEST_CASE("a large gemm runs on the kernels that the GPU and the settings call for") {
  using yoke::detail::setting;
  const yoke::GpuInfo gpu = yoke::gpu_info().gpus.at(0);
  const std::string wish = setting("YOKE_CUDA_KERNELS");
  const std::string limits = setting("YOKE_CUDA_LIMITS");
  const bool hopper = gpu.major == 9 && wish.empty() && limits.empty();
  const std::string family = wish == "plain" || gpu.major < 8 ? "plain"
                             : hopper                         ? "Hopper"
                                                              : "portable";
  const auto kernels = yoke::detail::cuda::gemm_kernels_of(space().backend());
  CHECK(std::string_view(kernels.in_general).starts_with(family));
  if (gpu.major == 9) {
    const bool slow_doubles = limits == "8.6" || limits == "8.9";
    CHECK(std::string_view(kernels.for_doubles).starts_with(slow_doubles ? "plain" : family));
  }
}

TEST_CASE_TEMPLATE("a gemm whose blocks share places gives the same bits every time", T, float,
                   double) {
  Random random(3);
  const auto a = upload<T, 2>(random.reals<T>(Index{3000} * 1024), {3000, 1024});
  Array<T, 2> first(space(), {3000, 3000});
  Array<T, 2> again(space(), first.extents());
  Array<T> errors(space(), {500});
  yoke::matmul(space(), a, yoke::transposed(a), first);
  for (Index round = 0; round < errors.size(); ++round) {
    yoke::matmul(space(), a, yoke::transposed(a), again);
    yoke::axpy(space(), -1, first, again);
    yoke::norm_max(space(), again, yoke::slice(errors, round));
  }
  CHECK(yoke::norm_max(space(), errors) == 0);
}

TEST_CASE_TEMPLATE("a large gemm with alpha = 0 on the device only scales C", T, float, double) {
  Array<T, 2> a(space(), {2180, 1400});
  Array<T, 2> c(space(), {2180, 2180});
  yoke::fill(space(), nan<T>, a);
  yoke::fill(space(), 5, c);
  for (const yoke::Math math : {yoke::Math::exact, yoke::Math::fast}) {
    yoke::gemm(space(), upload<T, 0>({0}, {}), a, yoke::transposed(a), 2, c, math);
  }
  CHECK(holds(c, std::vector<T>(c.size(), 20)));
}

template <class In, class Out>
void check_halves(Random& random, Sides sides, Index padding, float beta) {
  for_all_transposes(sides, padding, [&](auto a, auto b, auto c) {
    check_half_product<In, Out>(random, cpu(), a, b, c, 0.7F, beta);
  });
}

TEST_CASE_TEMPLATE("a large gemm on 16-bit numbers", In, Float16, BFloat16) {
  Random random(4);
  check_halves<In, In>(random, {2664, 2824, 328}, 0, 0);
  check_halves<In, In>(random, {1901, 1795, 133}, 0, 0.5F);
  check_halves<In, In>(random, {1400, 1704, 72}, 8, 0);
  check_halves<In, float>(random, {1896, 1800, 200}, 0, 0.5F);
  check_halves<In, In>(random, {200, 136, 9000}, 0, 0);
  check_halves<In, In>(random, {2040, 2048, 1544}, 0, 0);
}

TEST_CASE("gemm runs when the GPU has no memory left" * doctest::test_suite("large")) {
  Random random(5);
  Mirrored<float, 2> a(random, dense<2>({1100, 8192}));
  Mirrored<float, 2> c(random, dense<2>({1100, 1100}));
  const auto product = [](const ExecutionSpace& exec, auto u, auto w, yoke::Math math) {
    yoke::matmul(exec, u, yoke::transposed(u), w, math);
    const auto some = yoke::between(0, 700);  // Few enough to split k.
    const auto top = yoke::slice(u, some, yoke::all);
    yoke::gemm(exec, 2, top, yoke::transposed(top), 1, yoke::slice(w, some, some));
  };
  const auto u = a.sent();
  const auto w = c.sent();
  std::vector<Array<std::byte>> hoard;
  product(space(), u, w, yoke::Math::exact);  // CUDA needs memory to load a kernel.
  space().release_cached_memory();
  for (Index bytes = Index{1} << 37; bytes >= 4 << 20; bytes /= 2) {
    while (error_of([&] {
             hoard.emplace_back(yoke::uninitialized, space(), yoke::Extents<1>(bytes));
           }) == "no error") {
    }
  }
  product(space(), u, w, yoke::Math::fast);
  product(cpu(), a.on_host(), c.on_host(), yoke::Math::exact);
  hoard.clear();
  CHECK(c.difference() == -1);
}

}  // namespace
}  // namespace test
