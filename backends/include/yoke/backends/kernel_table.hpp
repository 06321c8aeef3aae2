#pragma once

// How a built-in operation reaches its kernel. The front function checks the arguments and
// describes the work in a job. `dispatch` takes the job to the backend's table, which has one
// kernel for each type of job. In a backend's folder, that kernel is the overload of `execute` for
// the job. No job is empty, except that of a reduction or an exact sum.

#include <cstddef>

#include "yoke/backends/copy_job.hpp"
#include "yoke/backends/elementwise.hpp"
#include "yoke/backends/exact_sums.hpp"
#include "yoke/backends/products.hpp"
#include "yoke/backends/reductions.hpp"
#include "yoke/backends/sliced_rows.hpp"
#include "yoke/backends/small_systems.hpp"
#include "yoke/backends/sorting.hpp"
#include "yoke/core/backend.hpp"
#include "yoke/core/half.hpp"

/// Each expands to `APPLY(Job)` for some types of job.
#define YOKE_DETAIL_FOR_EACH_JOB(APPLY)                   \
  APPLY(CopyJob)                                          \
  APPLY(StoreJob)                                         \
  APPLY(SortJob)                                          \
  YOKE_DETAIL_FOR_EACH_REAL(YOKE_DETAIL_REAL_JOBS, APPLY) \
  YOKE_DETAIL_FOR_EACH_PRODUCT(APPLY)
#define YOKE_DETAIL_REAL_JOBS(T, APPLY) \
  APPLY(ElementwiseJob<T>)              \
  APPLY(ReductionJob<T>)                \
  APPLY(AxisSumJob<T>)                  \
  APPLY(ExactSumJob<T>) APPLY(GemvJob<T>) APPLY(SpmvJob<T>) APPLY(SolveJob<T>)

#define YOKE_DETAIL_FOR_EACH_PRODUCT(APPLY)                  \
  YOKE_DETAIL_FOR_EACH_REAL(YOKE_DETAIL_REAL_PRODUCT, APPLY) \
  YOKE_DETAIL_FOR_EACH_HALF_PRODUCT(APPLY)
#define YOKE_DETAIL_REAL_PRODUCT(T, APPLY) APPLY(ProductJob<T>)

#define YOKE_DETAIL_FOR_EACH_HALF_PRODUCT(APPLY) \
  YOKE_DETAIL_FOR_EACH_HALF(YOKE_DETAIL_HALF_PRODUCTS, APPLY)
#define YOKE_DETAIL_HALF_PRODUCTS(In, APPLY) \
  APPLY(ProductJob<float, In, In>) APPLY(ProductJob<float, In, float>)

/// Instantiates a backend's `execute` for a job, or for a template of jobs.
#define YOKE_DETAIL_INSTANTIATE_KERNEL(...) template void execute(Backend&, const __VA_ARGS__&);
#define YOKE_DETAIL_INSTANTIATE_KERNELS(Job) YOKE_DETAIL_FOR_EACH_REAL(YOKE_DETAIL_KERNEL_FOR, Job)
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a template.
#define YOKE_DETAIL_KERNEL_FOR(T, Job) YOKE_DETAIL_INSTANTIATE_KERNEL(Job<T>)

namespace yoke::detail {

struct Probes;

template <class Job>
using JobKernel = void (*)(Backend&, const Job&);

template <class Job>
struct TableEntry {
  JobKernel<Job> kernel;
};

struct TableStart {
  const Probes* probes;  ///< Null on `serial` and `sim`.
};

#define YOKE_DETAIL_ENTRY(...) , TableEntry<__VA_ARGS__>
#define YOKE_DETAIL_PICKED(...) \
  , { pick.template operator()<__VA_ARGS__>() }

struct KernelTable : TableStart YOKE_DETAIL_FOR_EACH_JOB(YOKE_DETAIL_ENTRY) {
  /// `pick<Job>()` gives the kernel for each type of job.
  template <class Pick>
  static constexpr KernelTable of(const Pick& pick, const Probes* probes = nullptr) {
    return {{probes} YOKE_DETAIL_FOR_EACH_JOB(YOKE_DETAIL_PICKED)};
  }

  template <class Job>
  void run(Backend& backend, const Job& job) const {
    TableEntry<Job>::kernel(backend, job);
  }
};

#undef YOKE_DETAIL_ENTRY
#undef YOKE_DETAIL_PICKED

/// Runs a job's kernel under its label, which errors, recordings, the profile and traces need.
template <class Job>
void submit_job(Backend& backend, const char* label, std::size_t bytes, const Job& job);

/// `bytes` is what a copy moves.
template <class Job>
void dispatch(Backend& backend, const char* label, const Job& job, std::size_t bytes = 0) {
  // The label's upkeep takes longer than a short operation does on the CPU.
  if (backend.needs_labels()) {
    detail::submit_job(backend, label, bytes, job);
  } else {
    backend.kernels().run(backend, job);
  }
}

}  // namespace yoke::detail
