#include "kernels.hpp"
#include "narrow_nest.cuh"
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
  NarrowNest<2> narrow;  ///< Of rank 0 if it cannot hold the nest.

  __device__ LoopNest<2>::Offsets offsets(Index i) const {
    if (Dense) return {{i, i}};
    if (narrow.rank == 0) return nest.offsets(i);
    const auto place = locate<1>(narrow, [&](int) { return i; });
    return {{place.of[0][0], place.of[1][0]}};
  }

  __device__ auto term(Index i) const {
    const LoopNest<2>::Offsets at = offsets(i);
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
      launch_exact_sum(queue,
                       JobTerms<T, Products, true>{job.nest.size, job.x, job.y, job.nest, {}},
                       job.rounded, destination);
    } else {
      const auto narrow = NarrowNest<2>::holds(job.nest) ? NarrowNest(job.nest) : NarrowNest<2>();
      launch_exact_sum(queue,
                       JobTerms<T, Products, false>{job.nest.size, job.x, job.y, job.nest, narrow},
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
