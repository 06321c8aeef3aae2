#pragma once

// The words by which the report finds the lab's rows. Results files hold them, so they never
// change.

namespace yoke::bench::variants {

// launch
inline constexpr const char* one_thread = "one thread";
inline constexpr const char* all_threads = "all threads";
inline constexpr const char* one_block = "one block";
inline constexpr const char* full_grid = "full grid";
inline constexpr const char* block_size = "block size";
inline constexpr const char* queued = "launch, queued behind others";
inline constexpr const char* fenced = "launch and fence";
inline constexpr const char* idle_fence = "fence of an idle queue";
inline constexpr const char* replayed = "launch, replayed from a recording";

// coalescing
inline constexpr const char* stride = "stride";
inline constexpr const char* offset = "offset";

// memory
inline constexpr const char* in_place = "where it lies";
inline constexpr const char* pageable = "pageable, copied";
inline constexpr const char* pinned = "pinned, copied";
inline constexpr const char* on_demand = "unified, on demand";
inline constexpr const char* prefetched = "unified, prefetched";
inline constexpr const char* in_turn = "copies and kernels in turn";
inline constexpr const char* overlapped = "copies overlapped with kernels";

// matmul
inline constexpr const char* naive = "naive";
inline constexpr const char* tiled = "tiled in shared memory";
inline constexpr const char* tuned = "tuned";

// roofline, where the op is "ceiling"
inline constexpr const char* bandwidth = "bandwidth";
inline constexpr const char* arithmetic = "arithmetic";

}  // namespace yoke::bench::variants
