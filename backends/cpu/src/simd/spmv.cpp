// A slice's eight chains advance together in SIMD lanes as far as its shortest row, and then end
// one by one. A diagonal slice loads x as vectors. Any other loads it by elements: on many CPUs a
// gather instruction is slower than that.

#include <bit>
#include <cstring>

#include "../crossover.hpp"
#include "kernels.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "leaf_sums.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

constexpr int slice_rows = cpu_slice_height;

/// A sum for each row of a slice.
template <class T>
class Chains {
 public:
  HWY_INLINE Chains() {
    for (auto& sum : sums_) sum = hn::Zero(D{});
  }

  /// Takes one entry of each row.
  HWY_INLINE void advance(const T* values, const std::int32_t* columns, const T* x, Index stride) {
    T found[slice_rows];
#pragma GCC unroll 8
    for (int row = 0; row < slice_rows; ++row) found[row] = x[columns[row] * stride];
    advance(values, found);
  }

  HWY_INLINE void advance(const T* values, const T* elements) {
#pragma GCC unroll 8
    for (int part = 0; part < parts; ++part, values += lanes, elements += lanes) {
      sums_[part] = multiply_add(hn::LoadU(D{}, values), hn::LoadU(D{}, elements), sums_[part]);
    }
  }

  HWY_INLINE void store(T* to) const {
#pragma GCC unroll 8
    for (int part = 0; part < parts; ++part) hn::StoreU(sums_[part], D{}, to + part * lanes);
  }

 private:
  using D = hn::CappedTag<T, slice_rows>;
  using V = hn::Vec<D>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(D{}));
  static constexpr int parts = slice_rows / lanes;

  HWY_INLINE static V multiply_add(V a, V b, V c) {
    if constexpr (lanes == width<T>) {
      return fused(a, b, c);
    } else {
      return hn::MulAdd(a, b, c);
    }
  }

  V sums_[parts];
};

/// If it is `Plain`, x and y are dense, alpha is not 0, and beta is.
template <class T, bool Plain>
HWY_NOINLINE void multiply_slices(const SpmvJob<T> job, Share slices) {
  const Epilogue<T> epilogue(job.alpha, job.beta);
  const Index x_stride = Plain ? 1 : job.x_stride;
  const T* values = job.values + job.slices.starts[slices.begin];
  for (Index slice = slices.begin; slice < slices.end; ++slice) {
    const Index first = slice * slice_rows;
    const SliceModel model = job.slices.models[slice];
    const std::int32_t* columns = job.columns + job.slices.starts[model.slice];
    const T* const x = job.x + model.shift * x_stride;
    const std::uint8_t* const lengths = job.slices.lengths + first;
    std::uint64_t all = 0;
    std::memcpy(&all, lengths, slice_rows);
    // Whether all the rows have one length, and so all exist.
    const bool is_even = all == std::rotl(all, 8) && lengths[0] - 1U < most_chained_entries;
    int shortest = lengths[0];
    if (!is_even) {
      shortest = most_chained_entries;
#pragma GCC unroll 8
      for (int lane = 0; lane < slice_rows; ++lane)
        shortest = smaller(shortest, entries_in_slice(lengths[lane]));
    }
    if (!Plain && epilogue.alpha == 0) shortest = 0;

    Chains<T> chains;
    const auto run = [&](auto diagonal) YOKE_INLINED {
      for (int step = 0; step < shortest; ++step, values += slice_rows, columns += slice_rows) {
        prefetch(values, stream_lead_bytes);
        if constexpr (diagonal) {
          chains.advance(values, x + columns[0]);
        } else {
          prefetch(columns, stream_lead_bytes);
          chains.advance(values, columns, x, x_stride);
        }
      }
    };
    if (model.diagonal && x_stride == 1) {
      run(std::true_type{});
    } else {
      run(std::false_type{});
    }
    T sums[slice_rows];
    chains.store(sums);
    if (Plain && is_even) {
      for (int lane = 0; lane < slice_rows; ++lane)
        job.y[first + lane] = epilogue.alpha * sums[lane];
      continue;
    }
    const auto rows = static_cast<int>(smaller(job.slices.rows - first, Index{slice_rows}));
    for (int lane = 0; lane < rows; ++lane) {
      if (lengths[lane] == long_row) continue;
      T sum = sums[lane];
      const int rest = Plain || epilogue.alpha != 0 ? lengths[lane] - shortest : 0;
      for (int j = 0; j < rest; ++j) sum = yoke::fma(values[j], x[columns[j] * x_stride], sum);
      values += rest;
      columns += rest;
      T* const y = job.y + (first + lane) * (Plain ? 1 : job.y_stride);
      *y = Plain ? epilogue.alpha * sum : epilogue(sum, y);
    }
  }
}

template <class T>
bool is_plain(const SpmvJob<T>& job) {
  return job.x_stride == 1 && job.y_stride == 1 && job.alpha.get() != 0 && job.beta.get() == 0;
}

template <class T>
HWY_NOINLINE void multiply_leaves(const SpmvJob<T> job, Share leaves) {
  if (leaves.size() == 0) return;
  const Scratch<T> gathered(leaf_size);
  T* const elements = gathered.data();
  for (Index i = leaves.begin; i < leaves.end; ++i) {
    const LongRows::Leaf leaf = job.long_rows.leaf(i);
    const int count = job.alpha.get() == 0 ? 0 : leaf.count;
    const std::int32_t* const columns = job.columns + leaf.start;
    const T* const values = job.values + leaf.start;
    constexpr int line = cache_line_bytes / sizeof(T);
    int j = 0;
    for (; j + line <= count; j += line) {
      prefetch(values + j);
#pragma GCC unroll 16
      for (int k = j; k < j + line; ++k) elements[k] = job.x[columns[k] * job.x_stride];
    }
    for (; j < count; ++j) elements[j] = job.x[columns[j] * job.x_stride];
    job.finish_leaf(i, leaf.number, sum_leaf(Leaf<T>{values, elements, count}, TakeProducts{}));
  }
}

/// A member's items, where `work_before(i)` ascends from 0 to its value at `count`.
template <class WorkBefore>
Share share_by_work(Member member, Index count, const WorkBefore& work_before) {
  const auto first_at = [&](Index work) {
    return first_where(count, [&](Index i) { return work_before(i) >= work; });
  };
  const Share part = member.share(work_before(count));
  return {first_at(part.begin), first_at(part.end)};
}

template <class T>
void combine_leaf_sums(Backend& backend, const SpmvJob<T>& job) {
  const LongRows& rows = job.long_rows;
  run_team(threads_for(backend, rows.leaves * cache_line_bytes), [&](Member member) {
    const Share mine = member.share(rows.count);
    for (Index number = mine.begin; number < mine.end; ++number) {
      if (rows.leaves_of(number) == 1) continue;
      job.finish_long_row(number,
                          combine_pairwise(Sum<T>{}, job.leaf_sums + rows.first_leaves[number],
                                           rows.leaves_of(number)));
    }
  });
}

}  // namespace

template <class T>
void execute(Backend& backend, const SpmvJob<T>& job) {
  const LongRows& long_rows = job.long_rows;
  // Work is counted in entries. A row costs about as much as one, and an entry as a plain pass over
  // 48 bytes.
  const auto before_slice = [&](Index slice) {
    return job.slices.starts[slice] + slice * slice_rows;
  };
  const auto before_leaf = [&](Index i) -> Index {
    if (i == 0) return 0;
    return (i < long_rows.leaves ? long_rows.leaf(i).start : long_rows.starts[long_rows.count]) -
           long_rows.starts[0];
  };
  const Index work = before_slice(job.slices.count()) + before_leaf(long_rows.leaves);
  const PassThreads chosen(backend, PassKind::spmv, variant_of<T>(0, false), 48 * work);
  run_team(chosen.count(), [&](Member member) {
    const Share mine = share_by_work(member, job.slices.count(), before_slice);
    is_plain(job) ? multiply_slices<T, true>(job, mine) : multiply_slices<T, false>(job, mine);
    multiply_leaves(job, share_by_work(member, long_rows.leaves, before_leaf));
  });
  if (job.leaf_sums != nullptr) combine_leaf_sums(backend, job);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(SpmvJob)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();
