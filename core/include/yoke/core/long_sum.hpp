#pragma once

// Kulisch's long accumulator: a fixed-point integer that spans every exponent, so that it adds with
// no rounding and in any order. The backends put quicker, narrower sums in front of it.

#include <cstdint>
#include <type_traits>

#include "yoke/core/float_bits.hpp"
#include "yoke/core/reducers.hpp"

namespace yoke::detail {

/// The terms that are not finite, as a set. A NaN acts as both infinities do together.
inline constexpr unsigned plus_infinity = 1;
inline constexpr unsigned minus_infinity = 2;

template <Real T>
YOKE_FUNCTION bool is_finite(T x) {
  return (detail::same_bytes<Bits<T>>(x) & infinity_bits<T>) != infinity_bits<T>;
}

// These two add to any `sum` that has `add(Scaled)` and `note(infinities)`.

template <class Sum, Real T>
YOKE_FUNCTION void add_term(Sum& sum, T term) {
  if (detail::is_finite(term)) return sum.add(Scaled::of(term));
  const auto bits = detail::same_bytes<Bits<T>>(term);
  sum.note((bits != (infinity_bits<T> | sign_bit<T>) ? plus_infinity : 0U) |
           (bits != infinity_bits<T> ? minus_infinity : 0U));
}

template <class Sum, Real T>
YOKE_FUNCTION void add_product(Sum& sum, T x, T y) {
  if (!detail::is_finite(x) || !detail::is_finite(y)) return detail::add_term(sum, x * y);
  const Scaled a = Scaled::of(x);
  const Scaled b = Scaled::of(y);
  __extension__ const auto product = static_cast<unsigned __int128>(a.magnitude) * b.magnitude;
  const bool negative = a.negative != b.negative;
  const int exponent = a.exponent + b.exponent;
  sum.add({negative, static_cast<std::uint64_t>(product) << 11 >> 11, exponent});
  if constexpr (!is_float<T>) {
    sum.add({negative, static_cast<std::uint64_t>(product >> 53), exponent + 53});
  }
}

/// Whether x·y is exactly its rounded `product` plus fma(x, y, −product).
YOKE_FUNCTION inline bool splits_exactly(double x, double y, double product) {
  return (magnitude(product) <= 0x1.fffffffffffffp1023) &
         ((magnitude(product) >= 0x1p-968) | (x == 0) | (y == 0));
}

/// Limb k is worth 2^(Least + 32k). Each has 31 bits to spare, so carries can wait. The last takes
/// nothing but carries, and is worth more than any finite result. Value-initialised, it is 0.
template <int Least, int Limbs>
struct LongSum {
  static constexpr int least = Least;
  static constexpr int limb_count = Limbs;

  std::int64_t limbs[Limbs];
  std::uint32_t load;  ///< The additions since the last carry.
  std::uint32_t infinities;

  /// The number's place above the lowest limb's unit. It must be a multiple of that unit.
  YOKE_FUNCTION static int position(Scaled& number) {
    if (number.exponent >= Least) return number.exponent - Least;
    number.magnitude >>= smaller(Least - number.exponent, 63);
    return 0;
  }

  YOKE_FUNCTION void note(unsigned more) { infinities |= more; }

  YOKE_FUNCTION void add(Scaled number) {
    const auto place = static_cast<unsigned>(position(number));
    const std::uint64_t low = number.magnitude << place % 32;
    const std::uint64_t high = number.magnitude >> 1 >> (63 - place % 32);
    const std::int64_t sign = number.negative ? -1 : 1;
    std::int64_t* const first = limbs + place / 32;
    first[0] += sign * static_cast<std::int64_t>(low & 0xffff'ffff);
    first[1] += sign * static_cast<std::int64_t>(low >> 32);
    first[2] += sign * static_cast<std::int64_t>(high);
    add_load(1);
  }

  YOKE_FUNCTION void join(const LongSum& other) {
    for (int k = 0; k < Limbs; ++k) limbs[k] += other.limbs[k];
    infinities |= other.infinities;
    add_load(other.load + 1);
  }

  /// Leaves every limb but the last from 0 to below 2^32.
  YOKE_FUNCTION void carry(int first = 0, int last = Limbs - 1) {
    std::int64_t rest = 0;
    for (int k = first; k < last; ++k) {
      rest += limbs[k];
      limbs[k] = rest & 0xffff'ffff;
      rest >>= 32;
    }
    limbs[last] += rest;
    load = 0;
  }

  /// The nearest T, with ties to even. It spoils the sum. The limbs below `first` and above
  /// `highest` must be 0.
  template <Real T>
  YOKE_FUNCTION T round(int first = 0, int highest = Limbs - 1) {
    if (infinities != 0) return infinite<T>(infinities);
    int top = smaller(highest + 2, Limbs - 1);  // Only the sign is carried so far.
    carry(first, top);
    const bool negative = limbs[top] < 0;
    if (negative) {
      for (int k = first; k <= top; ++k) limbs[k] = -limbs[k];
      carry(first, top);
    }
    while (top >= first && limbs[top] == 0) --top;
    if (top < first) return 0;
    if (top == Limbs - 1) return infinite<T>(negative ? minus_infinity : plus_infinity);

    const auto limb = [this](int k) { return k < 0 ? 0 : static_cast<std::uint64_t>(limbs[k]); };
    const int zeros = leading_zeros(limb(top)) - 32;
    const std::uint64_t third = limb(top - 2) << zeros;
    std::uint64_t dropped = third & 0xffff'ffff;
    for (int k = first; k < top - 2; ++k) dropped |= limb(k);
    const std::uint64_t leading = (limb(top) << 32 | limb(top - 1)) << zeros | third >> 32;
    return Scaled{negative, leading | (dropped != 0 ? 1 : 0), Least + 32 * (top - 1) - zeros}
        .nearest<T>();
  }

 private:
  YOKE_FUNCTION void add_load(std::uint32_t more) {
    load += more;
    if (load >= 1U << 29) carry();
  }

  template <Real T>
  YOKE_FUNCTION static T infinite(unsigned which) {
    const Bits<T> rest = which == plus_infinity
                             ? 0
                             : (which == minus_infinity ? sign_bit<T> : infinity_bits<T> >> 1);
    return detail::same_bytes<T>(static_cast<Bits<T>>(infinity_bits<T> | rest));
  }
};

/// For terms that are Ts, and for those that are products of two. That of two floats is a double.
template <Real T>
using SumOfTerms = LongSum<least_exponent<T>, is_float<T> ? 11 : 67>;
template <Real T>
using SumOfProducts =
    std::conditional_t<is_float<T>, SumOfTerms<double>, LongSum<2 * least_exponent<double>, 133>>;

/// A reducer whose result is a T, or else the sum itself, for other ranks' to join.
template <Real T, class Result>
struct ExactReducer {
  using Value = SumOfTerms<T>;
  using Signature = Reduces<T, Result>;

  YOKE_FUNCTION Value identity() const { return {}; }
  YOKE_FUNCTION void take(Value& sum, T term) const { detail::add_term(sum, term); }

  YOKE_FUNCTION Value combine(Value a, const Value& b) const {
    a.join(b);
    return a;
  }

  YOKE_FUNCTION Result finish(Value total) const {
    if constexpr (Real<Result>) {
      return total.template round<T>();
    } else {
      return total;
    }
  }
};

}  // namespace yoke::detail

namespace yoke {

/// A reducer for the exact sum of floats or doubles, rounded once to nearest. Nothing overflows on
/// the way, NaN and infinities act as in IEEE addition, and a total of zero is +0.
template <Real T>
struct ExactSum : detail::ExactReducer<T, T> {};

namespace detail {

/// Whether a backend may put its own method in a reducer's place.
template <class Reducer>
inline constexpr bool is_exact_sum = false;
template <class T>
inline constexpr bool is_exact_sum<ExactSum<T>> = true;
template <class T, class Result>
inline constexpr bool is_exact_sum<ExactReducer<T, Result>> = true;

}  // namespace detail
}  // namespace yoke
