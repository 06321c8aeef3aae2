#include "kernels.hpp"

#include "yoke/core/fork.hpp"
#include "yoke/cpu/backend.hpp"
#include "yoke/sim/work.hpp"

namespace yoke::detail::sim {
namespace {

/// It has one thread, since the trap tells a kernel's faults from the host's by their thread.
Backend& engine() {
  return *once([] { return cpu::make_backend(1); });
}

/// Whether a GPU's call would return only once the job has run.
template <class Job>
bool waits_for(Backend&, const Job&) {
  return false;
}

template <class T>
bool waits_for(Backend&, const ReductionJob<T>& job) {
  return job.to_caller;
}

template <class T>
bool waits_for(Backend&, const ExactSumJob<T>& job) {
  return job.to_caller;
}

bool waits_for(Backend& queue, const CopyJob& job) {
  const bool pageable =
      job.from_location.space == MemorySpace::host || job.to_location.space == MemorySpace::host;
  if (pageable) queue.refuse_while_recording("copy", "a copy to or from pageable memory");
  return pageable;
}

template <class Job>
void execute(Backend& queue, const Job& job) {
  // What was on the stack before would pass for the addresses of its arrays.
  Job clean = job;
  if constexpr (requires { job.nest; }) clean.nest.clear_beyond_rank();
  launch(queue, Wait{waits_for(queue, job)},
         [clean](const Turn&) { engine().kernels().run(engine(), clean); });
}

constexpr KernelTable table =
    KernelTable::of([]<class Job>() -> JobKernel<Job> { return execute; });

}  // namespace

const KernelTable& kernel_table() {
  engine();  // A bad setting for the CPU is refused when the space is made.
  return table;
}

}  // namespace yoke::detail::sim
