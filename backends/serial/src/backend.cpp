// Plain loops: the executable definition of every result.

#include "yoke/serial/backend.hpp"

#include "yoke/backends/float_mode.hpp"
#include "yoke/backends/host_backend.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/serial/reduce.hpp"

namespace yoke::detail::serial {
namespace {

void copy(Backend&, const CopyJob& job) { copy_on_host(job, 0, job.walk.size); }

template <class T>
void elementwise(Backend&, const ElementwiseJob<T>& job) {
  const DefaultFloatMode mode;
  with_step(job, [&](auto step) {
    for (Index i = 0; i < job.walk.size; ++i) {
      const auto [x, y, z] = job.walk.offsets(i).of;
      job.z[z] = step.at(job.x + x, job.y + y);
    }
  });
}

template <class T>
void reduce(Backend&, const ReductionJob<T>& job) {
  const DefaultFloatMode mode;
  with_reduction<T>(job.reduction, [&]<class R>(R reduction) {
    const auto total = reduce_tree(reduction, job.walk.size, [&](typename R::Value lane, Index i) {
      const auto [x, y] = job.walk.offsets(i).of;
      return R::take(lane, job.x[x], job.y[y], i);
    });
    *static_cast<ResultOf<R>*>(job.result) = R::finish(total);
  });
}

/// Sets each element of C from `sum(row, column)`, which is not called when alpha is 0.
template <class T, class SumAt>
void product(const ProductJob<T>& job, const SumAt& sum) {
  const DefaultFloatMode mode;
  const Scaling<T> scaling(job);
  for (Index row = 0; row < job.c.rows; ++row) {
    for (Index column = 0; column < job.c.columns; ++column) {
      T* c = job.c.at(row, column);
      *c = scaling(scaling.alpha == 0 ? T{0} : sum(row, column), c);
    }
  }
}

/// Each sum is the `dot` of a row with x.
template <class T>
void gemv(Backend&, const ProductJob<T>& job) {
  product(job, [&](Index row, Index) {
    return DotOf<T>::finish(reduce_tree(DotOf<T>{}, job.a.columns, [&](T lane, Index k) {
      return DotOf<T>::take(lane, *job.a.at(row, k), *job.b.at(k, 0), k);
    }));
  });
}

template <class T>
void gemm(Backend&, const ProductJob<T>& job) {
  const Index depth = job.a.columns;
  const Index length = chain_length(job.c.rows, job.c.columns, depth);
  product(job, [&](Index row, Index column) {
    PairwiseCombiner<Sum<T>> chains({});
    for (Index first = 0; first < depth; first += length) {
      T sum = 0;
      for (Index k = first; k < smaller(first + length, depth); ++k) {
        sum = yoke::fma(*job.a.at(row, k), *job.b.at(k, column), sum);
      }
      chains.push(sum);
    }
    return chains.total();
  });
}

template <class T>
constexpr RealKernels<T> real_kernels{elementwise<T>, reduce<T>, gemv<T>, gemm<T>, nullptr};

constexpr KernelTable table{copy, store_on_host, nullptr, real_kernels<float>,
                            real_kernels<double>};

}  // namespace

std::shared_ptr<Backend> make_backend() {
  return std::make_shared<HostBackend>(BackendKind::serial, "serial", table, 1,
                                       LoopTarget::portable);
}

}  // namespace yoke::detail::serial
