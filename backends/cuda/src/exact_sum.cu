#include "kernels.hpp"
#include "yoke/cuda/exact_sum.cuh"

namespace yoke::detail::cuda {
namespace {

template <class T, bool Products, bool Dense>
struct JobTerms {
  /// A thread keeps 64 bytes in flight.
  static constexpr int batch = Dense ? 64 / sizeof(T) / (Products ? 2 : 1) : 4;
  static constexpr int resident_blocks = 4;
  static constexpr bool is_short = Dense;

  Index count;
  const T* x;
  const T* y;
  LoopNest<2> nest;

  __device__ auto term(Index i) const {
    const auto at = Dense ? LoopNest<2>::Offsets{{i, i}} : nest.offsets(i);
    if constexpr (Products) {
      return Factors<T>{x[at.of[0]], y[at.of[1]]};
    } else {
      return x[at.of[0]];
    }
  }
};

template <bool Products, class T>
void run_exact_sum(Queue& queue, const ExactSumJob<T>& job) {
  const auto start = [&](Destination destination) {
    if (job.nest.contiguous()) {
      launch_exact_sum(queue, JobTerms<T, Products, true>{job.nest.size, job.x, job.y, job.nest},
                       job.rounded, destination);
    } else {
      launch_exact_sum(queue, JobTerms<T, Products, false>{job.nest.size, job.x, job.y, job.nest},
                       job.rounded, destination);
    }
  };
  using Sum = std::conditional_t<Products, SumOfProducts<T>, SumOfTerms<T>>;
  job.rounded ? send_result<T>(queue, job.result, job.to_caller, start)
              : send_result<Sum>(queue, job.result, job.to_caller, start);
}

}  // namespace

template <class T>
void execute(Backend& backend, const ExactSumJob<T>& job) {
  job.products ? run_exact_sum<true>(queue_of(backend), job)
               : run_exact_sum<false>(queue_of(backend), job);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ExactSumJob)

}  // namespace yoke::detail::cuda
