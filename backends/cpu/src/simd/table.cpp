#include "../common_kernels.hpp"
#include "kernels.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

using common::execute;

void execute(Backend&, const StoreJob& job) { store_on_host(job); }

extern constinit const KernelTable table =
    KernelTable::of([]<class Job>() -> JobKernel<Job> { return execute; }, &probes);

}  // namespace yoke::detail::cpu::YOKE_ISA
