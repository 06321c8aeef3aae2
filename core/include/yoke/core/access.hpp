#pragma once

// What a View checks at each access in a file that `yoke_add_kernels` added CHECKED.

#include <cstdint>
#include <string>
#include <utility>

#include "yoke/core/error.hpp"
#include "yoke/core/extents.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke::detail {

#ifdef YOKE_KERNELS_CHECKED
constexpr bool checks_views = true;
#else
constexpr bool checks_views = false;
#endif

/// An access that failed its check.
struct Access {
  Index subscripts[max_rank];
  Index extents[max_rank];
  int rank;
  MemorySpace space;
  bool reachable;
};

/// Says what a kernel did wrong, or host code if `kernel` is null, and the remedy.
std::string describe_access(const char* kernel, const Access& access);

/// What a failed check throws on the CPU. It names the thread's current activity.
class AccessError : public Error {
 public:
  explicit AccessError(const Access& access);

  const Access& access() const { return access_; }

 private:
  Access access_;
};

[[noreturn, gnu::cold]] void throw_access_error(const Access& access);

/// Device memory, except while the thread runs a kernel of `sim`.
extern thread_local constinit MemorySpace unreachable_space;

/// Pinned memory in which a GPU's kernel leaves its first failed access, and then traps.
struct AccessReport {
  enum State : unsigned { empty, claimed, written };

  unsigned state;
  Access access;
};

template <int Rank>
[[noreturn]] YOKE_FUNCTION void refuse_access(Indices<Rank> at, Extents<Rank> extents,
                                              MemorySpace space, bool reachable) {
  Access access{{}, {}, Rank, space, reachable};
  for (int d = 0; d != Rank; ++d) {
    access.subscripts[d] = at[d];
    access.extents[d] = extents[d];
  }
#ifdef YOKE_DETAIL_GPU_PASS
  gpu::report_access<AccessReport>(access);
  gpu::trap();
#else
  throw_access_error(access);
#endif
}

template <Layout L, int Rank, int... D>
YOKE_FUNCTION inline void check_access(const Indices<Rank>& at, const Extents<Rank>& extents,
                                       Location location, std::integer_sequence<int, D...>) {
#ifdef YOKE_DETAIL_GPU_PASS
  constexpr MemorySpace barred = MemorySpace::host;
#else
  const MemorySpace barred = unreachable_space;
#endif
  const bool reachable = (location.space != barred) | (location.device == Location::block_scratch);
  // All the other tests become a mask on the fastest extent. They then leave the innermost loop,
  // where one comparison stays.
  constexpr int fastest = L == Layout::column_major || Rank == 0 ? 0 : Rank - 1;
  using Unsigned = std::uint64_t;
  const auto length = Rank == 0 ? 1 : static_cast<Unsigned>(extents[fastest]);
  const Unsigned limit =
      ((length & -Unsigned{reachable}) & ... &
       -Unsigned{D == fastest || static_cast<Unsigned>(at[D]) < static_cast<Unsigned>(extents[D])});
  if ((Rank == 0 ? 0 : static_cast<Unsigned>(at[fastest])) >= limit) {
    refuse_access(at, extents, location.space, reachable);
  }
}

}  // namespace yoke::detail
