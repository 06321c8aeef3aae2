// Runs each generated kernel on the space under test, and compares it with a plain loop.

#include <numeric>

#include "generated/cases.hpp"
#include "support/support.hpp"

std::vector<generated::Case>& generated::cases() {
  static std::vector<Case> all;
  return all;
}

namespace test {
namespace {

using generated::Pattern;

TEST_CASE("generated kernels give what plain loops give") {
  constexpr Index count = 100'000;
  Random random(1);
  std::vector<unsigned> whole(count);
  std::vector<int> order(count);
  for (unsigned& value : whole) value = static_cast<unsigned>(random.integer(0, 0xffff'ffff));
  for (int& value : order) value = static_cast<int>(random.integer(0, count - 1));
  const auto floats = random.reals<float>(count);
  const auto doubles = random.reals<double>(count);
  const generated::Data here{yoke::view(whole), yoke::view(floats), yoke::view(doubles),
                             yoke::view(order)};
  const auto sent = std::tuple(upload(whole), upload(floats), upload(doubles), upload(order));
  const auto there =
      std::apply([](const auto&... arrays) { return generated::Data{arrays.view()...}; }, sent);

  REQUIRE_FALSE(generated::cases().empty());
  for (const generated::Case& kernel : generated::cases()) {
    std::vector<unsigned> expected(kernel.points);
    kernel.plain(here, expected.data());
    if (kernel.pattern == Pattern::reduce || kernel.pattern == Pattern::scan) {
      std::partial_sum(expected.begin(), expected.end(), expected.begin());
    }
    if (kernel.pattern == Pattern::reduce) expected = {expected.back()};
    Array<unsigned> out(space(), {expected.size()});
    kernel.launch(space(), there, out.view());
    CHECK_MESSAGE(first_difference(download(out), expected) == -1, "kernel ", kernel.number);
  }
}

}  // namespace
}  // namespace test
