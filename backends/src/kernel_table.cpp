#include "yoke/backends/kernel_table.hpp"

#include "yoke/core/activity.hpp"

namespace yoke::detail {

template <class Job>
void submit_job(Backend& backend, const char* label, std::size_t bytes, const Job& job) {
  submit(backend, label, bytes, static_cast<const TableEntry<Job>&>(backend.kernels()).kernel, job);
}

#define YOKE_SUBMIT(...) \
  template void submit_job(Backend&, const char*, std::size_t, const __VA_ARGS__&);
YOKE_DETAIL_FOR_EACH_JOB(YOKE_SUBMIT)

}  // namespace yoke::detail
