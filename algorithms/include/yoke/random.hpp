#pragma once

// Random numbers with no state in memory: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel
// random numbers: as easy as 1, 2, 3", 2011). Stored results depend on which words each draw takes
// and on what it makes of them, so neither can change.

#include <concepts>
#include <cstdint>

#include "yoke/detail/math/evaluate.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke {

namespace detail {

struct PhiloxWords {
  std::uint32_t first, second, third, fourth;
};

/// Unrolled by recursion, since g++ vectorises no kernel that holds a loop.
template <int Rounds = 10>
YOKE_DETAIL_INLINE PhiloxWords philox(PhiloxWords words, std::uint32_t low_key,
                                      std::uint32_t high_key) {
  if constexpr (Rounds == 0) {
    return words;
  } else {
    const std::uint64_t a = std::uint64_t{0xd251'1f53} * words.first;
    const std::uint64_t b = std::uint64_t{0xcd9e'8d57} * words.third;
    return detail::philox<Rounds - 1>(
        {static_cast<std::uint32_t>(b >> 32) ^ words.second ^ low_key,
         static_cast<std::uint32_t>(b),
         static_cast<std::uint32_t>(a >> 32) ^ words.fourth ^ high_key,
         static_cast<std::uint32_t>(a)},
        low_key + 0x9e37'79b9, high_key + 0xbb67'ae85);
  }
}

/// The upper 24 or 53 bits, as a fraction.
template <Real T>
YOKE_DETAIL_INLINE T unit_fraction(Bits<T> bits) {
  if constexpr (is_float<T>) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
  } else {
    // AVX2 converts no 64-bit integers. Each step is exact.
    const double upper = detail::same_bytes<double>(0x3ff0'0000'0000'0000U | bits >> 12) - 1;
    return upper + detail::same_bytes<double>(-(bits >> 11 & 1) & 0x3ca0'0000'0000'0000U);
  }
}

/// Two normal numbers, from the words of their radius and their turn.
template <Real T>
struct NormalPair {
  Bits<T> radius = 0;
  Bits<T> turn = 0;
  bool has_second = false;

#ifdef YOKE_DETAIL_GPU_PASS
  /// The first leaves the radius itself for the second, since nvcc would take the root twice.
  template <math::Function Which>
  YOKE_DETAIL_INLINE T number() {
    constexpr bool first = Which == math::Function::first_normal;
    if constexpr (first) radius = math::normal_radius<T>(radius).bits();
    return (math::Ieee<T>::from_bits(radius) * math::sine_of_turn<T>(turn, first)).value;
  }
#else
  template <math::Function Which>
  YOKE_DETAIL_INLINE T number() const {
    return math::evaluate<Which>(detail::same_bytes<T>(radius), detail::same_bytes<T>(turn));
  }
#endif
};

enum class Distribution : std::uint8_t { uniform, normal };

template <Real T>
void fill_random(const ExecutionSpace& exec, Distribution distribution, std::uint64_t seed,
                 const Operand& x);

}  // namespace detail

/// The numbers of one id in one step, with the same bits on every backend. Make it inside the
/// kernel. Each seed, id and step has a stream of its own, of 2^34 words.
class Random {
 public:
  YOKE_FUNCTION Random(std::uint64_t seed, std::uint64_t id, std::uint32_t step = 0)
      : seed_(seed),
        counter_{0, step, static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(id >> 32)} {}

  /// The next word.
  YOKE_DETAIL_INLINE std::uint32_t bits() {
    if (left_ == 0) {
      words_ = detail::philox(counter_, static_cast<std::uint32_t>(seed_),
                              static_cast<std::uint32_t>(seed_ >> 32));
      ++counter_.first;
      left_ = 4;
    }
    // They shift, since a subscript would put them in a GPU's memory.
    const std::uint32_t word = words_.first;
    words_ = {words_.second, words_.third, words_.fourth, 0};
    --left_;
    return word;
  }

  /// An integer from 0 to n − 1, with no bias, by Lemire's method. It is 0 if n is not positive.
  template <std::integral Integer>
  YOKE_FUNCTION Integer below(Integer n) {
    static_assert(sizeof(Integer) <= 8, "Random::below takes an integer of at most 64 bits");
    if (n < 1) return 0;
    const auto count = static_cast<std::uint64_t>(n);
    if (sizeof(Integer) <= 4 || count <= std::uint64_t{1} << 32) {
      return static_cast<Integer>(scaled_word<float, std::uint64_t>(count));
    }
    __extension__ using Long = unsigned __int128;
    return static_cast<Integer>(scaled_word<double, Long>(count));
  }

  /// From 0 to below 1: a multiple of 2^−24 from one word, or of 2^−53 from two.
  template <Real T = double>
  YOKE_DETAIL_INLINE T uniform() {
    return detail::unit_fraction<T>(bits_for<T>());
  }

  /// With mean 0 and variance 1, and always finite. A type's numbers come in pairs, of which the
  /// first takes the words of two uniform numbers, and the second none.
  template <Real T = double>
  YOKE_DETAIL_INLINE T normal() {
    detail::NormalPair<T>& pair = pair_of(T{});
    pair.has_second = !pair.has_second;
    if (!pair.has_second) return pair.template number<detail::math::Function::second_normal>();
    pair.radius = bits_for<T>();
    pair.turn = bits_for<T>();
    return pair.template number<detail::math::Function::first_normal>();
  }

 private:
  /// Of two words, the first is the lower.
  template <class T>
  YOKE_DETAIL_INLINE detail::Bits<T> bits_for() {
    const detail::Bits<T> low = bits();
    if constexpr (detail::is_float<T>) {
      return low;
    } else {
      return low | std::uint64_t{bits()} << 32;
    }
  }

  template <class T, class Product>
  YOKE_FUNCTION Product scaled_word(std::uint64_t count) {
    using Word = detail::Bits<T>;
    const auto n = static_cast<Word>(count);  // 2^32 becomes 0, and rejects nothing.
    Product product = Product{bits_for<T>()} * count;
    while (static_cast<Word>(product) < n && static_cast<Word>(product) < (Word{0} - n) % n) {
      product = Product{bits_for<T>()} * count;
    }
    return product >> 8 * sizeof(Word);
  }

  YOKE_DETAIL_INLINE detail::NormalPair<float>& pair_of(float) { return floats_; }
  YOKE_DETAIL_INLINE detail::NormalPair<double>& pair_of(double) { return doubles_; }

  std::uint64_t seed_;
  detail::PhiloxWords counter_;
  detail::PhiloxWords words_{};
  int left_ = 0;
  detail::NormalPair<float> floats_;
  detail::NormalPair<double> doubles_;
};

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace random_fills {

/// Fills x with numbers from 0 to below 1. Its elements count with the last subscript fastest,
/// whatever the layout. Each 4 floats or 2 doubles are the first draws of `Random(seed, id, 0)`,
/// for the ids 0, 1, 2 and so on. Queued. Throws if `exec` cannot reach x.
template <RealOutput X>
void fill_uniform(const ExecutionSpace& exec, std::uint64_t seed, X&& x) {
  detail::fill_random<ElementOf<X>>(exec, detail::Distribution::uniform, seed,
                                    detail::operand("x", x));
}

/// The same with normal numbers of mean 0 and variance 1.
template <RealOutput X>
void fill_normal(const ExecutionSpace& exec, std::uint64_t seed, X&& x) {
  detail::fill_random<ElementOf<X>>(exec, detail::Distribution::normal, seed,
                                    detail::operand("x", x));
}

}  // namespace random_fills

using namespace random_fills;

}  // namespace yoke
