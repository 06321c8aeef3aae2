#pragma once

#include "mirrored.hpp"

namespace test {

/// Checks a product of 16-bit numbers against one of floats on `other`. The elements are small
/// whole numbers, so every order of summation is exact, and the bits must be equal.
template <class In, class Out>
void check_half_product(Random& random, const ExecutionSpace& other, const Geometry<2>& a_at,
                        const Geometry<2>& b_at, const Geometry<2>& c_at, float alpha, float beta) {
  Mirrored<In, 2> a(random, a_at);
  Mirrored<In, 2> b(random, b_at);
  Mirrored<Out, 2> c(random, c_at);
  const auto whole = [](float value) { return In(std::round(8 * value)); };
  a.transform(whole);
  b.transform(whole);
  if (alpha == 0) a.transform([](In) { return In(nan<float>); });
  if (beta == 0) c.transform([](Out) { return Out(nan<float>); });
  yoke::gemm(space(), upload<float, 0>({alpha}, {}), a.sent(), b.sent(), beta, c.sent());

  const auto widened = [&](auto elements) {
    const auto narrow = download(elements, serial());
    return upload<float, 2>({narrow.begin(), narrow.end()}, elements.extents(), other);
  };
  Array<float, 2> expected = widened(c.on_host());
  yoke::gemm(other, alpha, widened(a.on_host()), widened(b.on_host()), beta, expected);
  std::vector<Out> rounded(expected.size());
  std::ranges::transform(download(expected, other), rounded.begin(),
                         [](float value) { return Out(value); });
  yoke::copy(serial(), yoke::view<2>(rounded, c_at.extents), c.on_host());
  REQUIRE(c.difference() == -1);
}

}  // namespace test
