// The user's kernel sets a flag for each index, and a scan counts those. The scan also writes the
// indices, unless a GPU has many. It then only finds where those of each group of flags start, and
// a thread for each flag writes them, so that a warp's stores lie side by side.

#include "yoke/compact.hpp"

#include "yoke/core/allocation.hpp"
#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/parallel_scan.hpp"

namespace yoke::detail {

inline constexpr Index flags_per_word = 8;

struct CountFlags {
  const Kept* flags;
  Index n;

  /// The first flag is its low byte. Those past the last are 0.
  YOKE_FUNCTION std::uint64_t word(Index number) const {
    const Index first = number * flags_per_word;
    std::uint64_t all = 0;
    __builtin_memcpy(&all, __builtin_assume_aligned(flags + first, sizeof(all)), sizeof(all));
    return all & ~std::uint64_t{0} >> 8 * larger(first + flags_per_word - n, Index{0});
  }

  YOKE_FUNCTION Index operator()(Index number) const {
    return static_cast<Index>(word(number) * 0x0101'0101'0101'0101 >> 56);
  }
};

struct WriteFlagged {
  CountFlags count_of;
  IndexVector indices;
  Index first;
  Index room;

  YOKE_FUNCTION void operator()(Index number, Index next) const {
    const Index end = smaller(next + count_of(number), room);
    std::uint64_t rest = count_of.word(number);
    // An index that is not kept is overwritten by the next that is, which needs no branch.
    for (Index index = number * flags_per_word + first; next < end; ++index, rest >>= 8) {
#ifdef YOKE_DETAIL_GPU_PASS
      if (rest % 2 == 0) continue;
#endif
      indices.set(next, index);
      next += static_cast<Index>(rest % 2);
    }
  }
};

inline constexpr Index words_per_group = 4;
inline constexpr Index flags_per_group = words_per_group * flags_per_word;

/// It takes the place of its flags.
struct alignas(flags_per_group) FlagGroup {
  Index start;
  std::uint32_t bits;  ///< The first flag is the lowest.
};

YOKE_FUNCTION inline Index ones_in(std::uint32_t bits) {
#ifdef YOKE_DETAIL_GPU_PASS
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

struct CountGroup {
  CountFlags words;

  YOKE_FUNCTION std::uint32_t bits(Index group) const {
    std::uint64_t all = 0;
    for (Index i = 0; i < words_per_group; ++i) {
      const Index number = group * words_per_group + i;
      if (number * flags_per_word >= words.n) break;
      all |= words.word(number) * 0x0102'0408'1020'4080 >> 56 << i * flags_per_word;
    }
    return static_cast<std::uint32_t>(all);
  }

  YOKE_FUNCTION Index operator()(Index group) const { return ones_in(bits(group)); }
};

struct PlaceGroup {
  CountGroup count_of;
  FlagGroup* groups;

  YOKE_FUNCTION void operator()(Index group, Index start) const {
    const std::uint32_t bits = count_of.bits(group);
    groups[group].start = start;
    groups[group].bits = bits;
  }
};

/// A thread takes the same flag of several groups, whose loads then overlap.
inline constexpr int groups_per_thread = 8;

struct WritePlaced {
  const FlagGroup* groups;
  Index count;
  IndexVector indices;
  Index first;
  Index room;

  YOKE_FUNCTION void operator()(Index thread) const {
    const auto flag = static_cast<std::uint32_t>(thread) % flags_per_group;
    const Index from = (thread - flag) / flags_per_group * groups_per_thread;
    FlagGroup mine[groups_per_thread];
    YOKE_UNROLL for (int i = 0; i < groups_per_thread; ++i) {
      mine[i] = from + i < count ? groups[from + i] : FlagGroup{};
    }
    YOKE_UNROLL for (int i = 0; i < groups_per_thread; ++i) {
      const Index at = mine[i].start + ones_in(mine[i].bits & ((1U << flag) - 1));
      if ((mine[i].bits >> flag & 1) != 0 && at < room)
        indices.set(at, (from + i) * flags_per_group + flag + first);
    }
  }
};

Index compact_flagged(const ExecutionSpace& exec, const char* label, Index n,
                      FunctionRef<void(Kept*)> set_flags, const IndexOperand& indices,
                      const Operand* queued_count) {
  if (n < 0 || n > Index{1} << 60) {
    fail(label, ": the count of indices is ", n, "; it must be from 0 to 2^60");
  }
  indices.expect_room_for(label, n - 1);
  const Checks checks(exec, label);
  checks.writable(indices);
  checks.result(queued_count);
  if (queued_count != nullptr) {
    checks.separate_input(indices, *queued_count);
    if (indices.size() < n) {
      fail(label, ": ", describe_shape(indices), ", but a queued compaction needs room for all ", n,
           " indices");
    }
  }

  const Index groups = ceil_div(n, flags_per_group);
  const Allocation flags(exec.backend(), groups * flags_per_group, MemorySpace::device, label,
                         "workspace");
  set_flags(flags.as<Kept>());
  const CountFlags count_of{flags.as<Kept>(), n};
  const auto scan = [&](Index count, const auto& term, const auto& write) -> Index {
    if (queued_count == nullptr)
      return parallel_scan(exec, "compact", count, Scan::exclusive, Sum<Index>{}, term, write);
    parallel_scan(exec, "compact", count, Scan::exclusive, Sum<Index>{}, term, write,
                  strided_view<Index, 0>(*queued_count));
    return 0;
  };
  Index kept = 0;
  constexpr Index least_grouped = Index{1} << 21;  // Fewer would not repay another launch.
  if (exec.backend().is_synchronous() || n < least_grouped) {
    kept = scan(ceil_div(n, flags_per_word), count_of,
                WriteFlagged{count_of, indices.vector(), indices.first, indices.size()});
  } else {
    kept = scan(groups, CountGroup{count_of}, PlaceGroup{{count_of}, flags.as<FlagGroup>()});
    parallel_for(exec, "compact", ceil_div(groups, groups_per_thread) * flags_per_group,
                 WritePlaced{flags.as<FlagGroup>(), groups, indices.vector(), indices.first,
                             indices.size()});
    if (queued_count == nullptr) exec.fence();
  }
  if (kept > indices.size()) {
    fail(label, ": ", kept, " indices were kept, but ", describe_shape(indices),
         "; make it longer");
  }
  return kept;
}

struct IsSet {
  IndexVector mask;

  YOKE_FUNCTION bool operator()(Index i) const { return mask.get(i) != 0; }
};

Index compact_by_mask(const ExecutionSpace& exec, const IndexOperand& mask,
                      const IndexOperand& indices) {
  Checks(exec, "compact").separate_input(mask, indices);
  return run_compaction(exec, "compact", mask.size(), IsSet{mask.vector()}, indices);
}

}  // namespace yoke::detail
