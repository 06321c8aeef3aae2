// The user's kernel sets a flag for each index. A scan then counts those, eight at a time.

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

  const Index words = ceil_div(n, flags_per_word);
  const Allocation flags(exec.backend(), words * flags_per_word, MemorySpace::device, label,
                         "workspace");
  set_flags(flags.as<Kept>());
  const CountFlags count_of{flags.as<Kept>(), n};
  const WriteFlagged write{count_of, indices.vector(), indices.first, indices.size()};
  const auto scan = [&](auto... total) {
    return parallel_scan(exec, "compact", words, Scan::exclusive, Sum<Index>{}, count_of, write,
                         total...);
  };
  if (queued_count != nullptr) {
    scan(strided_view<Index, 0>(*queued_count));
    return 0;
  }
  const Index kept = scan();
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
