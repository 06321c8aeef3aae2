// Plain loops: the executable definition of every result.

#include "yoke/serial/backend.hpp"

#include <numeric>
#include <utility>

#include "yoke/backends/host_backend.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/serial/reduce.hpp"

namespace yoke::detail::serial {
namespace {

void execute(Backend&, const CopyJob& job) { copy_on_host(job, 0, job.nest.size); }
void execute(Backend&, const StoreJob& job) { store_on_host(job); }

template <class T>
void execute(Backend&, const ElementwiseJob<T>& job) {
  const DefaultFloatMode mode;
  with_expression(job, [&](auto expression) {
    for (Index i = 0; i < job.nest.size; ++i) {
      const auto [x, y, z] = job.nest.offsets(i).of;
      job.z[z] = expression.at(job.x + x, job.y + y);
    }
  });
}

template <class T>
void execute(Backend&, const ReductionJob<T>& job) {
  const DefaultFloatMode mode;
  with_reduction<T>(job.reduction, [&]<class R>(R reduction) {
    const auto total = reduce_tree(reduction, job.nest.size, [&](typename R::Value lane, Index i) {
      const auto [x, y] = job.nest.offsets(i).of;
      return R::take(lane, job.x[x], job.y[y], i);
    });
    *static_cast<ResultOf<R>*>(job.result) = R::finish(total);
  });
}

template <class T>
void execute(Backend&, const AxisSumJob<T>& job) {
  const DefaultFloatMode mode;
  for (Index line = 0; line < job.nest.size; ++line) {
    const LoopNest<2>::Offsets at = job.nest.offsets(line);
    job.out[at.of[0]] = reduce_tree(SumOf<T>{}, job.length, [&](T lane, Index i) {
      return lane + job.x[at.of[1] + i * job.stride];
    });
  }
}

template <class T>
void execute(Backend&, const ExactSumJob<T>& job) {
  const DefaultFloatMode mode;
  SumOfTerms<T> terms{};
  SumOfProducts<T> products{};
  for (Index i = 0; i < job.nest.size; ++i) {
    const auto [x, y] = job.nest.offsets(i).of;
    job.products ? add_product(products, job.x[x], job.y[y]) : add_term(terms, job.x[x]);
  }
  job.products ? job.store(products) : job.store(terms);
}

/// A counting sort by each byte of the ranks, from the lowest. After an even number of them, the
/// items are back in place.
void execute(Backend&, const SortJob& job) {
  with_words(job, [&]<class Word, class Value>(Word, Value) {
    const KeyRanks<Word> rank(job.kind);
    auto from = SortItems<Word, Value>::at(job.keys, job.values);
    auto to = SortItems<Word, Value>::at(job.spare_keys, job.spare_values);
    for (int shift = 0; shift < round_up(job.key_bits, 16); shift += 8, std::swap(from, to)) {
      const auto digit = [&](Index i) { return rank(from.key(i)) >> shift & 0xff; };
      Index places[256] = {};
      for (Index i = 0; i < job.count; ++i) ++places[digit(i)];
      std::exclusive_scan(places, places + 256, places, Index{0});
      for (Index i = 0; i < job.count; ++i) to.set(places[digit(i)]++, from.get(i));
    }
  });
}

/// Each sum is the `dot` of a row with x.
template <class T>
void execute(Backend&, const GemvJob<T>& job) {
  const DefaultFloatMode mode;
  const Epilogue<T> epilogue(job);
  const Index depth = epilogue.alpha == 0 ? 0 : job.a.columns;
  for (Index row = 0; row < job.c.rows; ++row) {
    const T sum = DotOf<T>::finish(reduce_tree(DotOf<T>{}, depth, [&](T lane, Index k) {
      return DotOf<T>::take(lane, *job.a.at(row, k), *job.b.at(k, 0), k);
    }));
    *job.c.at(row, 0) = epilogue(sum, job.c.at(row, 0));
  }
}

template <class T>
void execute(Backend&, const SpmvJob<T>& job) {
  const DefaultFloatMode mode;
  const Epilogue<T> epilogue(job.alpha, job.beta);
  for (Index row = 0; row < job.slices.rows; ++row) {
    if (job.slices.lengths[row] == long_row) continue;
    T sum = 0;
    if (epilogue.alpha != 0) {
      job.slices.for_each_entry(row, [&](int, Index at) {
        sum = yoke::fma(job.values[at], job.x[job.columns[at] * job.x_stride], sum);
      });
    }
    T* const y = job.y + row * job.y_stride;
    *y = epilogue(sum, y);
  }
  for (Index number = 0; number < job.long_rows.count; ++number) {
    const Index start = job.long_rows.starts[number];
    const Index length = epilogue.alpha == 0 ? 0 : job.long_rows.starts[number + 1] - start;
    job.finish_long_row(number, reduce_tree(DotOf<T>{}, length, [&](T lane, Index j) {
                          return yoke::fma(job.values[start + j],
                                           job.x[job.columns[start + j] * job.x_stride], lane);
                        }));
  }
}

template <class T>
void execute(Backend&, const SolveJob<T>& job) {
  const DefaultFloatMode mode;
  solve_on_host(job, 0, job.sides.rows);
}

template <class T, class In, class Out>
void execute(Backend&, const ProductJob<T, In, Out>& job) {
  const DefaultFloatMode mode;
  const Index length = chain_length(job.c.rows, job.c.columns, job.a.columns);
  for (Index number = 0; number < job.batch.count; ++number) {
    const auto member = job.members(number);
    for (Index row = 0; row < job.c.rows; ++row) {
      for (Index column = 0; column < job.c.columns; ++column) {
        gemm_element(member, length, row, column);
      }
    }
  }
}

constexpr KernelTable table =
    KernelTable::of([]<class Job>() -> JobKernel<Job> { return execute; });

}  // namespace

std::shared_ptr<Backend> make_backend() {
  return std::make_shared<HostBackend>(BackendKind::serial, "serial", table, 1,
                                       LoopTarget::portable);
}

}  // namespace yoke::detail::serial
