#pragma once

// What a sort computes, for every backend: the stable order of the keys' ranks.

#include <cstddef>
#include <cstdint>

#include "yoke/core/float_bits.hpp"

namespace yoke::detail {

enum class KeyKind : std::uint8_t { unsigned_integer, signed_integer, real };

template <class Key>
inline constexpr KeyKind kind_of_key =
    Real<Key> ? KeyKind::real
              : (std::is_signed_v<Key> ? KeyKind::signed_integer : KeyKind::unsigned_integer);

/// Maps a key's bits to an unsigned rank. −0 is below +0, and all NaNs share the highest. The kind
/// is no template parameter, so that a sort is compiled once for each size.
template <class Word>
class KeyRanks {
 public:
  YOKE_FUNCTION explicit KeyRanks(KeyKind kind)
      : flipped_(kind == KeyKind::unsigned_integer ? 0 : sign_bit<Word>),
        mirrored_(kind == KeyKind::real ? ~sign_bit<Word> : 0) {}

  YOKE_FUNCTION Word operator()(Word key) const {
    const Word negative = -(key >> (8 * sizeof(Word) - 1));
    const Word nan = -((infinity_bits<Word> - (key & mirrored_)) >> (8 * sizeof(Word) - 1));
    return (key ^ flipped_ ^ (negative & mirrored_)) | nan;
  }

 private:
  Word flipped_;
  Word mirrored_;
};

/// Sorts dense keys in place, and the values with them. Each has a spare array of its own size.
struct SortJob {
  KeyKind kind;
  int key_bytes;    ///< 4 or 8.
  int value_bytes;  ///< 0, 4 or 8.
  int key_bits;     ///< All higher bits of the ranks are 0.
  Index count;
  void* keys;
  void* spare_keys;
  void* values;
  void* spare_values;
};

struct NoValue {};

/// Calls `run` with an unsigned word of the keys' size, and one of the values' or a NoValue.
template <class Run>
void with_words(const SortJob& job, const Run& run) {
  const auto with_value = [&](auto key) {
    if (job.value_bytes == 0) return run(key, NoValue{});
    return job.value_bytes == 4 ? run(key, std::uint32_t{}) : run(key, std::uint64_t{});
  };
  job.key_bytes == 4 ? with_value(std::uint32_t{}) : with_value(std::uint64_t{});
}

/// Keys and their values on the host. The words may stand for any type.
template <class Word, class Value>
struct SortItems {
  static constexpr bool has_values = !std::is_same_v<Value, NoValue>;

  std::byte* keys;
  std::byte* values;

  struct Item {
    Word key;
    Value value;
  };

  static SortItems at(void* keys, void* values) {
    return {static_cast<std::byte*>(keys), static_cast<std::byte*>(values)};
  }

  SortItems operator+(Index i) const {
    return {keys + i * Index{sizeof(Word)},
            has_values ? values + i * Index{sizeof(Value)} : nullptr};
  }

  Word key(Index i) const {
    Word word;
    __builtin_memcpy(&word, (*this + i).keys, sizeof(Word));
    return word;
  }

  Item get(Index i) const {
    Item item{key(i), {}};
    if constexpr (has_values) __builtin_memcpy(&item.value, (*this + i).values, sizeof(Value));
    return item;
  }

  void set(Index i, const Item& item) const {
    __builtin_memcpy((*this + i).keys, &item.key, sizeof(Word));
    if constexpr (has_values) __builtin_memcpy((*this + i).values, &item.value, sizeof(Value));
  }

  void copy_to(SortItems other, Index count) const {
    __builtin_memcpy(other.keys, keys, count * sizeof(Word));
    if constexpr (has_values) __builtin_memcpy(other.values, values, count * sizeof(Value));
  }
};

}  // namespace yoke::detail
