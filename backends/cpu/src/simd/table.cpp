#include "kernels.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu::YOKE_ISA {
namespace {

void copy(Backend& backend, const CopyJob& job) {
  constexpr Index grain = 64;  // Keeps two threads out of one cache line.
  run_team(threads_for(backend, 2 * job.walk.size * job.word_bytes), [&](Member member) {
    const Share mine = member.share(job.walk.size, grain);
    copy_on_host(job, mine.begin, mine.end);
  });
}

}  // namespace

extern constinit const KernelTable table{copy,
                                         store_on_host,
                                         memory_probe,
                                         {elementwise, reduce, gemv, gemm, float_probe},
                                         {elementwise, reduce, gemv, gemm, double_probe},
                                         half_gemm};

}  // namespace yoke::detail::cpu::YOKE_ISA
