// Exact sums on the CPU.
//
// Most data span few exponents. A window of 1 to 6 levels then cuts each term into integers of 52
// bits, by adding and subtracting a constant (Rump, Ogita and Oishi's extraction), and SIMD lanes
// sum those. The same pass checks that every term fitted. If one did not, the window moves, and the
// block is done again.
//
// Wider data go to a bin for each sign and exponent, which sums significands (Neal, "Fast exact
// summation using small and large superaccumulators", 2015).

#include "yoke/cpu/exact_sum.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "common_kernels.hpp"
#include "prefetch.hpp"
#include "residency.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/cpu/loops.hpp"

namespace yoke::detail::cpu {
namespace {

constexpr int level_bits = 52;
constexpr int most_levels = 6;  // These hold every float.
constexpr int highest_window_top = 1021;
constexpr int bin_count = 4096;
constexpr std::size_t bin_bytes = bin_count * sizeof(std::uint64_t);

/// Clearing and reading the bins costs as much as adding this many blocks without them.
constexpr Index blocks_without_bins = 2;

/// Wide data are measured again after this many blocks.
constexpr Index wide_run = 16;

using LevelSums = std::array<std::uint64_t, most_levels>;

/// Adding this rounds a number to a multiple of 2^unit.
double shifter_for(int unit) {
  return same_bytes<double>(static_cast<std::uint64_t>(unit + 1075) << 52 | std::uint64_t{1} << 51);
}

/// Sums the terms' integers at each level, the first of which counts 2^unit. Returns whether they
/// hold all of every term.
template <int Levels, class T>
bool extract(const T* terms, int count, int lead, int unit, LevelSums& sums) {
  const auto bits = [](double x) { return same_bytes<std::uint64_t>(x); };
  double shifters[Levels];
  for (int level = 0; level < Levels; ++level) {
    shifters[level] = shifter_for(unit - level * level_bits);
  }
  // The lanes are spelled out, since g++ vectorises no loop that holds a prefetch.
  constexpr int lanes = scratch_line / sizeof(T);
  std::uint64_t totals[Levels][lanes] = {}, above[lanes] = {}, below[lanes] = {};
  const auto take_row = [&](const T* row) {
#pragma GCC unroll 1
    for (int lane = 0; lane < lanes; ++lane) {
      double rest = row[lane];
      above[lane] |= bits(rest + shifters[0]) ^ bits(shifters[0]);
#pragma GCC unroll most_levels
      for (int level = 0; level < Levels; ++level) {
        const double shifted = rest + shifters[level];
        const double taken = shifted - shifters[level];
        totals[level][lane] += bits(shifted);
        if (level == Levels - 1) below[lane] |= bits(rest) ^ bits(taken);
        rest -= taken;
      }
    }
  };
  int done = 0;
  for (; done + lanes <= count; done += lanes) {
    prefetch<Cache::l2>(terms + done, lead);
    take_row(terms + done);
  }
  if (done < count) {
    T last[lanes] = {};
    std::copy(terms + done, terms + count, last);
    take_row(last);
    done += lanes;
  }

  std::uint64_t lost = 0;
  for (int lane = 0; lane < lanes; ++lane) lost |= above[lane] >> 52 | below[lane] << 1;
  for (int level = 0; level < Levels; ++level) {
    sums[level] =
        std::accumulate(totals[level], totals[level] + lanes, -done * bits(shifters[level]));
  }
  return lost == 0;
}

template <class T>
bool extract(const Backend& backend, int levels, const T* terms, int count, int lead, int unit,
             LevelSums& sums) {
  return run_clone(backend, [&] {
    if (levels == 1) return extract<1>(terms, count, lead, unit, sums);
    if (levels == 2) return extract<2>(terms, count, lead, unit, sums);
    if (levels == 3) return extract<3>(terms, count, lead, unit, sums);
    if (levels == 4) return extract<4>(terms, count, lead, unit, sums);
    return levels == 5 ? extract<5>(terms, count, lead, unit, sums)
                       : extract<6>(terms, count, lead, unit, sums);
  });
}

/// The terms are below 2^top, and multiples of 2^bottom.
struct Span {
  int top;
  int bottom;

  /// The first level's integers have a sign.
  int levels() const { return (top - bottom) / level_bits + 1; }
  bool fits_window() const { return levels() <= most_levels && top <= highest_window_top; }
};

template <class T>
Span span_of(const Backend& backend, const T* terms, int count) {
  return run_clone(backend, [&] {
    int greatest = 1;
    int least = 2 * exponent_bias<T> + 1;
    for (int i = 0; i < count; ++i) {
      const Bits<T> doubled = same_bytes<Bits<T>>(terms[i]) << 1;
      greatest = larger(greatest, static_cast<int>(doubled >> (fraction_bits<T> + 1)));
      least =
          smaller(least, static_cast<int>((doubled - 1) >> (fraction_bits<T> + 1)));  // Not 0's.
    }
    constexpr int bias = exponent_bias<T>;
    const bool finite = greatest <= 2 * bias;
    return Span{finite ? greatest - bias + 1 : highest_window_top + 1,
                std::clamp(least, 1, greatest) - 1 + least_exponent<T>};
  });
}

}  // namespace

template <class Sum>
ExactSummer<Sum>::~ExactSummer() {
  if (bins_ != nullptr) give_scratch(bins_, bin_bytes);
}

template <class Sum>
template <Real T>
void ExactSummer<Sum>::take(const T* terms, int count) {
  if (levels_ != 0 && take_in_window(terms, count)) return;
  if (levels_ != 0 || wide_blocks_ % wide_run == 0) move_window(terms, count);
  if (levels_ == 0 || !take_in_window(terms, count)) take_wide(terms, count);
}

template <class Sum>
template <Real T>
bool ExactSummer<Sum>::take_in_window(const T* terms, int count) {
  // The bits to spare go half above the terms and half below.
  constexpr int lowest = least_exponent<double>;
  const int spare = levels_ * level_bits - 1 - (top_ - bottom_);
  const int last = larger(bottom_ - spare + smaller(spare / 2, highest_window_top - top_), lowest);
  const int unit = last + (levels_ - 1) * level_bits;
  LevelSums sums;
  if (!extract(backend_, levels_, terms, count, lead_, unit, sums)) return false;
  for (int level = 0; level < levels_; ++level) {
    const std::uint64_t sum = sums[level];
    const bool negative = sum >= sign_bit<double>;
    if (sum != 0) sum_.add({negative, negative ? -sum : sum, unit - level * level_bits});
  }
  return true;
}

/// The window grows while it can, so that it seldom moves again.
template <class Sum>
template <Real T>
void ExactSummer<Sum>::move_window(const T* terms, int count) {
  Span span = span_of(backend_, terms, count);
  const Span grown{larger(span.top, top_), smaller(span.bottom, bottom_)};
  if (levels_ != 0 && grown.fits_window()) span = grown;
  top_ = span.top;
  bottom_ = span.bottom;
  levels_ = span.fits_window() ? span.levels() : 0;
}

template <class Sum>
template <Real T>
void ExactSummer<Sum>::take_wide(const T* terms, int count) {
  if (++wide_blocks_ <= blocks_without_bins) {
    for (int i = 0; i < count; ++i) add_term(sum_, terms[i]);
    return;
  }
  if (bins_ == nullptr) {
    bins_ = static_cast<std::uint64_t*>(take_scratch(bin_bytes));
    std::fill_n(bins_, bin_count, 0);
  }
  std::uint64_t* const bins = bins_;
  for (int i = 0; i < count; ++i) {
    const auto bits = same_bytes<std::uint64_t>(double{terms[i]});
    const auto bin = static_cast<int>(bits >> 52);
    if (seldom(((bin + 1) & 0x7fe) == 0)) {  // It has no leading 1, or is not finite.
      if (bits << 1 != 0) add_term(sum_, terms[i]);
      continue;
    }
    bins[bin] += (bits & fraction_mask<double>) | (fraction_mask<double> + 1);
    if (seldom(bins[bin] >= sign_bit<double>)) empty_bin(bin);
  }
}

template <class Sum>
void ExactSummer<Sum>::empty_bin(int bin) {
  sum_.add({bin >= bin_count / 2, bins_[bin], bin % (bin_count / 2) - 1 + least_exponent<double>});
  bins_[bin] = 0;
}

template <class Sum>
void ExactSummer<Sum>::finish() {
  for (int bin = 0; bins_ != nullptr && bin < bin_count; ++bin) {
    if (bins_[bin] != 0) empty_bin(bin);
  }
}

template <class Sum>
Sum exact_sum_of_shares(int threads, Index count, FunctionRef<void(Sum&, Share)> add) {
  // A thread that is several members in turn keeps to its own slot.
  struct alignas(scratch_line) Slot {
    Sum sum;
  };
  NearScratch<Slot> memory(threads);
  Slot* const slots = memory.data();
  std::fill_n(slots, threads, Slot{});
  const bool nested = threads == 1 || worker_number != no_team;
  run_team(threads, [=](Member member) {
    add(slots[nested ? 0 : worker_number].sum, member.share(count, 16));
  });
  for (int thread = 1; thread < threads; ++thread) slots[0].sum.join(slots[thread].sum);
  return slots[0].sum;
}

template class ExactSummer<SumOfTerms<float>>;
template class ExactSummer<SumOfTerms<double>>;
template void ExactSummer<SumOfTerms<float>>::take(const float*, int);
template void ExactSummer<SumOfTerms<double>>::take(const double*, int);
template SumOfTerms<float> exact_sum_of_shares(int, Index,
                                               FunctionRef<void(SumOfTerms<float>&, Share)>);
template SumOfTerms<double> exact_sum_of_shares(int, Index,
                                                FunctionRef<void(SumOfTerms<double>&, Share)>);

namespace common {
namespace {

/// With so many instructions to a line, a core would not look far enough ahead by itself.
constexpr int lead_bytes = 4096;

/// Whether a job's terms lie in runs that are worth taking where they are.
template <class T>
bool has_long_runs(const ExactSumJob<T>& job) {
  constexpr Index least_run = exact_block / 8;
  const LoopNest<2>& nest = job.nest;
  return nest.unit_inner_strides() && (nest.rank == 1 || nest.extents[nest.rank - 1] >= least_run);
}

/// Calls `visit(x, y, count)` for dense blocks of a share. Other terms are gathered first.
template <class T, class Visit>
void for_each_block(const ExactSumJob<T>& job, Share share, const Visit& visit) {
  const LoopNest<2>& nest = job.nest;
  if (has_long_runs(job)) {
    return nest.for_each_run(share.begin, share.end, [&](LoopNest<2>::Offsets at, Index run) {
      for (Index i = 0; i < run; i += exact_block) {
        visit(job.x + at.of[0] + i, job.y + at.of[1] + i,
              static_cast<int>(smaller(run - i, Index{exact_block})));
      }
    });
  }
  const Scratch<T> memory(std::size_t{2} * exact_block);
  T* const x = memory.data();
  T* const y = x + exact_block;
  for (Index first = share.begin; first < share.end; first += exact_block) {
    const Index end = smaller(first + exact_block, share.end);
    const auto gather = [&](const T* from, int operand, T* to) {
      const Index stride = nest.inner_stride(operand);
      nest.for_each_run(first, end, [&](LoopNest<2>::Offsets at, Index run) {
        const T* const terms = from + at.of[operand];
        if (stride == 1) {
          for (Index i = 0; i < run; i += scratch_line / sizeof(T))
            prefetch<Cache::l2>(terms + i, lead_bytes);
          to = std::copy_n(terms, run, to);
        }
        for (Index i = 0; i < run && stride != 1; ++i) *to++ = terms[i * stride];
      });
    };
    gather(job.x, 0, x);
    if (job.products) gather(job.y, 1, y);
    visit(x, y, static_cast<int>(end - first));
  }
}

template <class T>
void add_terms(const Backend& backend, const ExactSumJob<T>& job, SumOfTerms<T>& sum, Share share) {
  const bool prefetches =
      has_long_runs(job) && residency_of(share.size() * sizeof(T), 1).beyond_own_cache;
  ExactSummer summer(backend, sum, prefetches ? lead_bytes : 0);
  for_each_block(job, share, [&](const T* x, const T*, int count) { summer.take(x, count); });
  summer.finish();
}

/// A product of doubles is two terms: its rounded value, and the error of that.
template <class T>
void add_products(const Backend& backend, const ExactSumJob<T>& job, SumOfProducts<T>& sum,
                  Share share) {
  ExactSummer of_products(backend, sum);
  ExactSummer of_errors(backend, sum);
  const Scratch<double> memory(std::size_t{2} * exact_block);
  double* const products = memory.data();
  double* const errors = products + exact_block;
  for_each_block(job, share, [&](const T* x, const T* y, int count) {
    const auto inexact = run_clone(backend, [=] {
      std::uint64_t found = 0;
      for (int i = 0; i < count; ++i) {
        const double a = x[i];
        const double b = y[i];
        products[i] = a * b;
        if constexpr (!is_float<T>) {
          errors[i] = yoke::fma(a, b, -(a * b));
          found |= splits_exactly(a, b, a * b) ? 0 : 1;
        }
      }
      return found;
    });
    for (int i = 0; inexact != 0 && i < count; ++i) {
      if (splits_exactly(x[i], y[i], products[i])) continue;
      add_product(sum, x[i], y[i]);
      products[i] = errors[i] = 0;
    }
    of_products.take(products, count);
    if constexpr (!is_float<T>) of_errors.take(errors, count);
  });
  of_products.finish();
  of_errors.finish();
}

}  // namespace

template <class T>
void execute(Backend& backend, const ExactSumJob<T>& job) {
  constexpr Index bytes_per_term = 32;  // What a pass over L2 reads in a term's time.
  const int threads = threads_for(backend, job.nest.size * bytes_per_term);
  if (job.products) {
    job.store(exact_sum_of_shares<SumOfProducts<T>>(
        threads, job.nest.size,
        [&](auto& sum, Share share) { add_products(backend, job, sum, share); }));
  } else {
    job.store(exact_sum_of_shares<SumOfTerms<T>>(
        threads, job.nest.size,
        [&](auto& sum, Share share) { add_terms(backend, job, sum, share); }));
  }
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ExactSumJob)

}  // namespace common
}  // namespace yoke::detail::cpu
