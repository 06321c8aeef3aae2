#include <cstring>

#include "../crossover.hpp"
#include "../residency.hpp"
#include "kernels.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {

void copy_past_caches(const std::byte* from, std::byte* to, Index bytes, bool prefetches) {
  using Byte = std::uint8_t;
  Index i =
      smaller(static_cast<Index>(-reinterpret_cast<std::uintptr_t>(to) % cache_line_bytes), bytes);
  std::memcpy(to, from, i);
  for (; i + cache_line_bytes <= bytes; i += cache_line_bytes) {
    if (prefetches) prefetch<Cache::l2>(from + i, 2 * stream_lead_bytes);
    for (Index at = i; at < i + cache_line_bytes; at += width<Byte>) {
      hn::Stream(load(reinterpret_cast<const Byte*>(from + at)), Tag<Byte>{},
                 reinterpret_cast<Byte*>(to + at));
    }
  }
  std::memcpy(to + i, from + i, bytes - i);
}

void execute(Backend& backend, const CopyJob& job) {
  constexpr Index grain = 64;  // Keeps two threads out of one cache line.
  const Index bytes = 2 * job.nest.size * job.word_bytes;
  const PassThreads chosen(backend, PassKind::copy, job.nest.contiguous() ? 0 : 1, bytes);
  const int threads = chosen.count();
  const Residency residency = residency_of(bytes, threads);
  // `memcpy` would decide this from one thread's part alone.
  const bool bypass_caches =
      can_bypass_caches && job.nest.contiguous() && residency.beyond_all_caches;
  run_team(threads, [&](Member member) {
    const Share mine = member.share(job.nest.size, grain);
    if (!bypass_caches) return copy_on_host(job, mine.begin, mine.end);
    copy_past_caches(job.from + (job.shift.of[0] + mine.begin) * job.word_bytes,
                     job.to + (job.shift.of[1] + mine.begin) * job.word_bytes,
                     mine.size() * job.word_bytes, residency.prefetches);
    hwy::FlushStream();
  });
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();
