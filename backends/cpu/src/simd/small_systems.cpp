// The definition's own loops, built with this instruction set's multiply-add.

#include "kernels.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T>
HWY_NOINLINE void solve_systems(const SolveJob<T> job, Share systems) {
  solve_on_host(job, systems.begin, systems.end);
}

}  // namespace

template <class T>
void execute(Backend& backend, const SolveJob<T>& job) {
  const Index n = job.a.rows;
  // An element takes about as long as a plain pass over 16 bytes for each unknown, and 128 more.
  const Index bytes = job.sides.rows * n * n * smaller(16 * n + 128, Index{1} << 16);
  run_team(threads_for(backend, bytes),
           [&](Member member) { solve_systems(job, member.share(job.sides.rows)); });
}

YOKE_DETAIL_INSTANTIATE_KERNELS(SolveJob)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();
