#pragma once

// Exact sums in one launch, in three tiers, after ExBLAS (arXiv 1505.05571).
//
// 1. A thread adds its terms to a window: a few doubles in registers, each of which takes 43 bits
//    of a term with no error. The window moves up to the warp's largest term.
// 2. What lies below the window, and at last the window itself, goes to 16-bit digits in shared
//    memory. Each lane of a warp has its own, so that their atomics never meet in a bank.
// 3. A block adds its digits to the queue's limbs. The block that arrives last rounds them.

#include "yoke/core/long_sum.hpp"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {

inline constexpr int exact_threads = 256;
inline constexpr int window_level_bits = 43;

/// So many terms of 43 bits fill a level.
inline constexpr int most_window_terms = 256;

template <class Sum>
struct SharedDigits {
  static constexpr int count = 2 * (Sum::limb_count - 1);

  int digits[count][warp_size];
  unsigned infinities;

  __device__ void note(unsigned more) { atomicOr(&infinities, more); }

  /// The magnitude must be below 2^53, or below 2^33 for 3 `Digits`.
  template <int Digits = 5>
  __device__ void add(Scaled number) {
    const auto place = static_cast<unsigned>(Sum::position(number));
    const std::uint64_t low = number.magnitude << place % 16;
    const auto high = static_cast<unsigned>(number.magnitude >> 48) >> (16 - place % 16);
    const int sign = number.negative ? -1 : 1;
#pragma unroll
    for (int k = 0; k < Digits; ++k) {
      const unsigned digit = k < 4 ? static_cast<unsigned>(low >> 16 * k % 64) & 0xffff : high;
      atomicAdd(&digits[place / 16 + k][lane_id()], sign * static_cast<int>(digit));
    }
  }

  /// The total of two digits over all lanes. Neighbouring threads start in different banks.
  __device__ std::int64_t limb(int k) const {
    std::int64_t low = 0;
    std::int64_t high = 0;
#pragma unroll 8
    for (int step = 0; step < warp_size; ++step) {
      low += digits[2 * k][(k + step) % warp_size];
      high += digits[2 * k + 1][(k + step) % warp_size];
    }
    return low + high * 0x10000;
  }

  __device__ static SharedDigits& of_block() { return *shared_values<SharedDigits, 1>(); }
};

template <class Sum, Real T>
__device__ __noinline__ void spill_term(T term) {
  auto& digits = SharedDigits<Sum>::of_block();
  if (is_float<T> && detail::is_finite(term)) return digits.template add<3>(Scaled::of(term));
  detail::add_term(digits, term);
}

template <class Sum>
__device__ __noinline__ void spill_product(double x, double y) {
  detail::add_product(SharedDigits<Sum>::of_block(), x, y);
}

/// Each level starts at a constant whose last bit is its unit, so an addition rounds a term to that
/// unit, and the rest is exact. The intrinsics keep nvcc from fusing one with a kernel's product.
template <class Sum, Real T>
class Window {
 public:
  __device__ Window() { move_to(least_top); }

  /// The whole warp calls it, with terms that are Ts, which it spoils. Loops over them count, since
  /// a pointer would keep them out of registers.
  template <int Count>
  __device__ void take(double (&terms)[Count]) {
    int greatest = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) greatest = larger(greatest, upper_word(terms[i]));
    // This also joins lanes that have parted, which would otherwise stay apart for the whole loop.
    if (__any_sync(whole_warp, greatest >= top_ << 20) != 0) {
      for (int step = 1; step < warp_size; step *= 2) {
        greatest = larger(greatest, __shfl_xor_sync(whole_warp, greatest, step));
      }
      if (greatest >> 20 >= highest_top) return spill_each(terms);
      spill();
      move_to(smaller((greatest >> 20) + headroom, int{highest_top}));
    }

    bool any_rest = false;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
#pragma unroll
      for (int level = 0; level < level_count; ++level) {
        const double sum = __dadd_rn(levels_[level], terms[i]);
        terms[i] = __dsub_rn(terms[i], __dsub_rn(sum, levels_[level]));
        levels_[level] = sum;
      }
      any_rest |= terms[i] != 0;
    }
    if (__any_sync(whole_warp, any_rest) != 0) spill_each(terms);
  }

  __device__ void spill() const {
#pragma unroll
    for (int level = 0; level < level_count; ++level) {
      const double held = __dsub_rn(levels_[level], start(level));
      if (held != 0) spill_term<Sum>(held);
    }
  }

 private:
  static constexpr int level_count = is_float<T> ? 2 : 3;

  // Biased exponents.
  static constexpr int start_above_top = 52 - window_level_bits;
  static constexpr int least_top = window_level_bits * (level_count - 1) - start_above_top + 1;
  static constexpr int highest_top = 2045 - start_above_top;

  /// What is left for larger terms to come, beside terms that span 2^50.
  static constexpr int headroom = 12;

  __device__ static int upper_word(double x) { return __double2hiint(x) & 0x7fff'ffff; }

  __device__ double start(int level) const {
    return __hiloint2double((top_ + start_above_top - level * window_level_bits) << 20 | 1 << 19,
                            0);
  }

  __device__ void move_to(int top) {
    top_ = top;
#pragma unroll
    for (int level = 0; level < level_count; ++level) levels_[level] = start(level);
  }

  template <int Count>
  __device__ static void spill_each(const double (&terms)[Count]) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (terms[i] != 0) spill_term<Sum>(static_cast<T>(terms[i]));  // What a T leaves is a T.
      __syncwarp();
    }
  }

  double levels_[level_count];
  int top_;  // Every term's exponent is below it.
};

template <Real T>
struct Factors {
  T x;
  T y;
};

/// A thread's windows for one type of term.
template <class Term>
struct ExactLane {
  using Number = Term;
  using Sum = SumOfTerms<Term>;

  Window<Sum, Term> window;

  template <int Count>
  __device__ void take(const Term (&terms)[Count]) {
    constexpr int part = Count < 8 ? Count : 8;  // More would not fit the registers as doubles.
    static_assert(Count % part == 0);
#pragma unroll
    for (int first = 0; first < Count; first += part) {
      double wide[part];
#pragma unroll
      for (int i = 0; i < part; ++i) wide[i] = terms[first + i];
      window.take(wide);
    }
  }

  __device__ void spill() const { window.spill(); }
};

/// A product of doubles is two terms: its rounded value, and the error of that.
template <class T>
struct ExactLane<Factors<T>> {
  using Number = T;
  using Sum = SumOfProducts<T>;

  Window<Sum, double> of_products;
  Window<Sum, double> of_errors;

  template <int Count>
  __device__ void take(const Factors<T> (&terms)[Count]) {
    double products[Count];
    double errors[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const double x = terms[i].x;
      const double y = terms[i].y;
      products[i] = __dmul_rn(x, y);
      errors[i] = __fma_rn(x, y, -products[i]);
      if (is_float<T> || splits_exactly(x, y, products[i])) continue;
      spill_product<Sum>(x, y);
      products[i] = errors[i] = 0;
    }
    of_products.take(products);
    if constexpr (!is_float<T>) of_errors.take(errors);
  }

  __device__ void spill() const {
    of_products.spill();
    if constexpr (!is_float<T>) of_errors.spill();
  }
};

/// Where the blocks meet, and what the last one does.
struct ExactOutput {
  unsigned long long* words;  ///< The limbs, the infinities, and a ticket.
  bool rounded;
  Destination destination;
};

/// Adds the block's digits to the queue's limbs. The block that arrives last takes their total, and
/// gets true.
template <class Sum>
__device__ bool join_blocks(unsigned long long* words, Sum& total) {
  constexpr int limbs = Sum::limb_count;
  static_assert(limbs + 2 <= Queue::long_sum_word_count && limbs < exact_threads);
  const auto& digits = SharedDigits<Sum>::of_block();
  const auto k = static_cast<int>(threadIdx.x);
  const std::int64_t limb = k < limbs - 1 ? digits.limb(k) : 0;
  if (gridDim.x == 1) {
    if (k < limbs) total.limbs[k] = limb;
    if (k == limbs) total.infinities = digits.infinities;
    return true;
  }

  if (limb != 0) {
    // In two parts, so that no count of blocks overflows a limb.
    atomicAdd(words + k, limb & 0xffff'ffff);
    atomicAdd(words + k + 1, limb >> 32);
  }
  if (k == 0 && digits.infinities != 0) atomicOr(words + limbs, digits.infinities);
  __threadfence();
  __syncthreads();
  auto* const ticket = reinterpret_cast<unsigned*>(words + limbs + 1);
  const bool last = k == 0 && atomicInc(ticket, gridDim.x - 1) == gridDim.x - 1;
  if (__syncthreads_or(last) == 0) return false;

  __threadfence();
  if (k < limbs) total.limbs[k] = static_cast<std::int64_t>(atomicExch(words + k, 0));
  if (k == limbs) total.infinities = static_cast<unsigned>(atomicExch(words + k, 0));
  return true;
}

template <class Number, class Sum>
__device__ __noinline__ void finish_exact_sum(const ExactOutput& output) {
  Sum& total = *shared_values<Sum, 1>();
  __syncthreads();
  if (!join_blocks(output.words, total)) return;
  __syncthreads();
  if (threadIdx.x >= warp_size) return;

  // One thread rounds, so the warp first finds the few limbs that it must visit.
  int lowest = Sum::limb_count - 1;
  int highest = 0;
  for (int first = 0; first < Sum::limb_count; first += warp_size) {
    const int k = first + static_cast<int>(threadIdx.x);
    const unsigned used = __ballot_sync(whole_warp, k < Sum::limb_count && total.limbs[k] != 0);
    if (used == 0) continue;
    lowest = smaller(lowest, first + __ffs(static_cast<int>(used)) - 1);
    highest = first + warp_size - 1 - __clz(static_cast<int>(used));
  }
  __syncwarp();
  if (threadIdx.x != 0) return;
  if (output.rounded) {
    return output.destination.deliver(total.template round<Number>(lowest, highest));
  }
  total.carry();
  output.destination.deliver(total);
}

/// `Terms` has a `count`, a `term(i)`, the `batch` of them that a thread makes at once, and the
/// `resident_blocks` for which a multiprocessor must have registers. If a term's code `is_short`,
/// whole batches get a copy of it that tests no bounds.
template <class Terms>
__global__ void __launch_bounds__(exact_threads, Terms::resident_blocks)
    exact_sum_kernel(const __grid_constant__ Terms terms, int block_terms,
                     const __grid_constant__ ExactOutput output) {
  using Term = decltype(terms.term(0));
  using Lane = ExactLane<Term>;
  using Digits = SharedDigits<typename Lane::Sum>;
  auto* const words = reinterpret_cast<int*>(&Digits::of_block());
  for (unsigned i = threadIdx.x; i < sizeof(Digits) / sizeof(int); i += exact_threads) words[i] = 0;
  __syncthreads();

  const Index first = Index{blockIdx.x} * block_terms;
  const auto thread = static_cast<int>(threadIdx.x);
  int left = static_cast<int>(smaller(terms.count - first, Index{block_terms}));
  constexpr int step = Terms::batch * exact_threads;
  Lane lane;
#pragma unroll 1
  for (Index next = first + thread; left > 0; next += step, left -= step) {
    Term batch[Terms::batch] = {};
    const auto load = [&](bool all) {
#pragma unroll
      for (int i = 0; i < Terms::batch; ++i) {
        if (all || i * exact_threads < left - thread) {
          batch[i] = terms.term(next + Index{i} * exact_threads);
        }
      }
    };
    if (Terms::is_short && left >= step) {
      load(true);
    } else {
      load(false);
    }
    lane.take(batch);
  }
  lane.spill();
  finish_exact_sum<typename Lane::Number, typename Lane::Sum>(output);
}

template <class Terms>
void launch_exact_sum(Queue& queue, const Terms& terms, bool rounded, Destination destination) {
  // Whole waves of blocks.
  const Index wave = Index{4} * queue.multiprocessors();
  const Index count = larger(terms.count, Index{1});
  const Index blocks = round_up(ceil_div(count, Index{exact_threads} * most_window_terms), wave);
  const Index each = round_up(ceil_div(count, blocks), exact_threads);
  cuda::launch(queue, exact_sum_kernel<Terms>, linear_shape(ceil_div(count, each), exact_threads),
               terms, static_cast<int>(each),
               ExactOutput{queue.long_sum_words(), rounded, destination});
}

}  // namespace yoke::detail::cuda
