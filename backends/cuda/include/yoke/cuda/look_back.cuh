#pragma once

// How a scan's tile learns the sum of all that is before it, within one launch.
//
// This is Merrill and Garland's decoupled look-back ("Single-pass Parallel Prefix Scan with
// Decoupled Look-back", 2016), changed so that the bits do not depend on how far a tile had to
// look. Each tile publishes its aggregate, which is its own sum, as soon as it has it, and adds up
// those before it in its section. A section's last tile publishes the section's aggregate, and
// later its inclusive prefix. A tile looks back for the nearest inclusive prefix, and adds the
// aggregates after it from left to right. CUDA may start blocks in any order, so a block draws its
// tile's number from a counter. Every tile that it waits for is then running or done.

#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

enum class Status : unsigned { invalid, aggregate, inclusive_prefix };

/// The status descriptor of a tile or a section, in memory that starts zeroed. Each word holds 4
/// bytes of the value beside its state, so neither side needs a fence.
template <class Value>
class Descriptor {
 public:
  __device__ void write(Status state, const Value& value) {
    unsigned parts[count] = {};
    ::memcpy(parts, &value, sizeof(Value));
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const std::uint64_t word = std::uint64_t{static_cast<unsigned>(state)} << 32 | parts[i];
      asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(words_ + i), "l"(word) : "memory");
    }
  }

  /// A descriptor that is halfway through a write reads as invalid.
  __device__ Status read(Value& value) const {
    std::uint64_t words[count];
#pragma unroll
    for (int i = 0; i < count; ++i) {
      asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                   : "=l"(words[i])
                   : "l"(words_ + i)
                   : "memory");
    }
    unsigned parts[count];
    bool whole = true;
#pragma unroll
    for (int i = 0; i < count; ++i) {
      parts[i] = static_cast<unsigned>(words[i]);
      whole = whole && words[i] >> 32 == words[0] >> 32;
    }
    ::memcpy(static_cast<void*>(&value), parts, sizeof(Value));
    return whole ? static_cast<Status>(words[0] >> 32) : Status::invalid;
  }

 private:
  static constexpr int count = (sizeof(Value) + 3) / 4;

  std::uint64_t words_[count];
};

/// How long a warp sleeps between two looks, which leaves the cache to the data.
inline constexpr unsigned poll_nanoseconds = 100;

/// The sum of the first `count` values, from left to right. `Most` values may be read.
template <int Most, class Reducer, class Value>
__device__ Value sum_in_order(const Reducer& reducer, const Value* values, int count) {
  Value sum = reducer.identity();
  if constexpr (sizeof(Value) <= 8) {
#pragma unroll
    for (int i = 0; i < Most; ++i) {
      const Value value = values[i];  // Loads that do not depend on the count start together.
      if (i < count) sum = reducer.combine(sum, value);
    }
  } else {
#pragma unroll 1
    for (int i = 0; i < count; ++i) sum = reducer.combine(sum, values[i]);
  }
  return sum;
}

/// The sum of `count` tiles' descriptors, fewer than 32. A warp calls it, with a `window` of 32
/// values.
template <class Reducer, class Value>
__device__ Value sum_tiles(const Reducer& reducer, const Descriptor<Value>* descriptors, int count,
                           Value* window) {
  Value value = reducer.identity();
  for (bool missing = lane_id() < count;; __nanosleep(poll_nanoseconds)) {
    if (missing) missing = descriptors[lane_id()].read(value) == Status::invalid;
    if (!__any_sync(whole_warp, missing)) break;
  }
  window[lane_id()] = value;
  __syncwarp();
  return cuda::sum_in_order<warp_size>(reducer, window, count);
}

/// The sum of the sections before `descriptor`. `earlier` descriptors exist, and the first is an
/// inclusive prefix. A warp calls it, with a `window` of 32 values.
template <class Reducer, class Value>
__device__ Value sum_sections(const Reducer& reducer, const Descriptor<Value>* descriptor,
                              unsigned earlier, Value* window) {
  const auto distance = static_cast<unsigned>(warp_size - lane_id());
  Value value = reducer.identity();
  unsigned running = 0;
  for (Status state = Status::invalid;; __nanosleep(poll_nanoseconds)) {
    if (state != Status::inclusive_prefix && distance <= earlier)
      state = (descriptor - distance)->read(value);
    running = __ballot_sync(whole_warp, state == Status::inclusive_prefix);
    if (running > __ballot_sync(whole_warp, state == Status::invalid)) break;  // No gap after it.
  }
  window[lane_id()] = value;
  __syncwarp();
  const int nearest = warp_size - 1 - __clz(static_cast<int>(running));
  value = window[nearest];
#pragma unroll 1
  for (int i = nearest + 1; i < warp_size; ++i) value = reducer.combine(value, window[i]);
  return value;
}

}  // namespace yoke::detail::cuda
