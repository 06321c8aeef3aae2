#include "kernels.hpp"
#include "leaves.cuh"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {
namespace {

template <class R, bool Packed>
struct StoredTerms {
  using T = typename R::Element;
  using Value = typename R::Value;

  R reducer;
  Index count;
  const T* x;
  const T* y;
  Walk<2> walk;

  __device__ Value leaf(Index first, int terms) const {
    if constexpr (Packed) {
      return packed_leaf<R>(x + first, y + first, first, terms);
    } else if (walk.rank == 1) {
      const Index x_stride = walk.strides[0][0];
      const Index y_stride = walk.strides[1][0];
      return strided_leaf<R>(x + first * x_stride, x_stride, y + first * y_stride, y_stride, first,
                             terms);
    } else {
      return reduce_leaf<1>(reducer, terms, [&](Value lane, int term) {
        const Walk<2>::Offsets at = walk.offsets(first + term);
        return R::take(lane, x[at.of[0]], R::reads_y ? y[at.of[1]] : T{}, first + term);
      });
    }
  }

  __device__ static ResultOf<R> finish(Value total) { return R::finish(total); }
};

}  // namespace

template <class T>
void reduce(Backend& backend, const ReductionJob<T>& job) {
  Queue& queue = queue_of(backend);
  const bool packed = job.walk.contiguous() && misalignment(job.x) == 0 && misalignment(job.y) == 0;
  with_reduction<T>(job.reduction, [&]<class R>(R) {
    send_result<ResultOf<R>>(queue, job.result, job.to_caller, [&](Destination destination) {
      if (packed) {
        launch_reduction(queue, StoredTerms<R, true>{{}, job.walk.size, job.x, job.y, job.walk},
                         destination);
      } else {
        launch_reduction(queue, StoredTerms<R, false>{{}, job.walk.size, job.x, job.y, job.walk},
                         destination);
      }
    });
  });
}

template void reduce(Backend&, const ReductionJob<float>&);
template void reduce(Backend&, const ReductionJob<double>&);

}  // namespace yoke::detail::cuda
