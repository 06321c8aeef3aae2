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

template <class Job>
void defer(Backend& queue, void (*kernel)(Backend&, const Job&), const Job& job,
           Wait wait = Wait::no) {
  launch(queue, wait, [kernel, job](const Turn&) { kernel(engine(), job); });
}

void copy(Backend& queue, const CopyJob& job) {
  const bool pageable =
      job.from_location.space == MemorySpace::host || job.to_location.space == MemorySpace::host;
  if (pageable) queue.refuse_while_recording("copy", "a copy to or from pageable memory");
  defer(queue, engine().kernels().copy, job, Wait{pageable});
}

template <class T>
constexpr RealKernels<T> real_kernels{[](Backend& queue, const ElementwiseJob<T>& job) {
                                        defer(queue, engine().kernels().of<T>().elementwise, job);
                                      },
                                      [](Backend& queue, const ReductionJob<T>& job) {
                                        defer(queue, engine().kernels().of<T>().reduce, job,
                                              Wait{job.to_caller});
                                      },
                                      [](Backend& queue, const ProductJob<T>& job) {
                                        defer(queue, engine().kernels().of<T>().gemv, job);
                                      },
                                      [](Backend& queue, const ProductJob<T>& job) {
                                        defer(queue, engine().kernels().of<T>().gemm, job);
                                      },
                                      nullptr};

constexpr KernelTable table{
    copy,
    [](Backend& queue, const StoreJob& job) { defer(queue, store_on_host, job); },
    nullptr,
    real_kernels<float>,
    real_kernels<double>,
    [](Backend& queue, const HalfProduct& job) {
      defer(queue, engine().kernels().half_gemm, job);
    }};

}  // namespace

const KernelTable& kernel_table() {
  engine();  // A bad setting for the CPU is refused when the space is made.
  return table;
}

}  // namespace yoke::detail::sim
