#pragma once

#include "support.hpp"

namespace test {

/// Terms whose exponents span `span` and drift, with zeros and cancelling pairs among them.
template <class T>
std::vector<T> spread_terms(Random& random, Index count, Index span) {
  using Limits = std::numeric_limits<T>;
  constexpr Index least = Limits::min_exponent - Limits::digits;
  constexpr Index most = Limits::max_exponent;
  span = std::min(span, most - least);
  const Index run = random.pick<Index>({700, 5000, count + 1});
  std::vector<T> terms(count);
  for (Index i = 0, bottom = 0; i < count; ++i) {
    if (i % run == 0) {
      bottom = random.pick<Index>({least, most - span, random.integer(least, most - span),
                                   std::min(-span / 2, most - span)});
    }
    const T fraction = random.real<T>() * T{0.75};
    terms[i] =
        i % 13 == 5 ? 0 : std::ldexp(fraction, static_cast<int>(bottom + random.integer(0, span)));
  }
  for (Index i = 0, pairs = random.pick<Index>({0, count / 4, (count - 1) / 2}); i < pairs; ++i) {
    terms[count - 1 - i] = -terms[i];
  }
  return terms;
}

}  // namespace test
