#pragma once

#include <cstddef>
#include <cstdint>

#include "yoke/backends/operands.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke::detail {

/// A copy in words of 1, 2, 4, 8 or 16 bytes, to which both sides are aligned. The loop nest's
/// operands are the source and the destination. A source stride of 0 repeats a value.
struct CopyJob {
  const std::byte* from;
  std::byte* to;
  Location from_location;
  Location to_location;
  int word_bytes;
  LoopNest<2> nest;

  /// Added to every offset. A staging buffer uses it to hold only a part of the loop nest.
  LoopNest<2>::Offsets shift{};
};

/// Writes bytes that travel with the job itself, so the caller's copy may die at once.
struct StoreJob {
  static constexpr int capacity = 256;

  std::byte* to;
  int count;
  std::byte bytes[capacity];
};

void store_on_host(const StoreJob& job);

template <int Bytes>
struct alignas(Bytes) Word {
  std::byte bytes[Bytes];
};

/// Calls `run` with a Word of the job's size.
template <class Run>
void with_word(const CopyJob& job, const Run& run) {
  switch (job.word_bytes) {
    case 1: return run(Word<1>{});
    case 2: return run(Word<2>{});
    case 4: return run(Word<4>{});
    case 8: return run(Word<8>{});
    default: return run(Word<16>{});
  }
}

/// Copies words [begin, end) of the loop nest on the calling thread.
void copy_on_host(const CopyJob& job, Index begin, Index end);

}  // namespace yoke::detail
