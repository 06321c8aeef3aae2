#pragma once

// How a ScatterSum adds. A term becomes two integers, which commute: with 2^E the least power of
// two that is not below the largest term, they count 2^(E − 32) and 2^(E − 65). Each is at most
// 2^32, so 2^30 of them fit a word with no carry between the two. Stored results depend on this
// rounding. They do not depend on where the integers wait:
//
//   GPU, few cells   in one of several copies of the array, which spreads the atomics
//   GPU, many        in the array
//   CPU, few cells   in a copy that the thread has to itself
//   CPU, many        in the thread's backlog, and then in the array

#include <cstdint>
#include <string>

#include "yoke/core/faults.hpp"
#include "yoke/core/fixed_sum.hpp"
#include "yoke/cpu/backlog.hpp"
#include "yoke/cpu/team.hpp"
#include "yoke/detail/index_vector.hpp"
#ifdef __CUDACC__
#include "yoke/cuda/paired_add.cuh"
#endif

namespace yoke::detail {

/// What a kernel needs in order to add to a cell.
struct ScatterTerms {
  double largest;
  double factors[2];  ///< Their product is 2^(32 − E), which may be too large for a double.
  Index copy_stride;
  unsigned copies;         ///< On a GPU, a power of two.
  unsigned slots;          ///< The CPU threads that have a copy or a backlog.
  std::uintptr_t* owners;  ///< For each slot, 0 or the thread that has taken it.
  cpu::Backlog* backlogs;  ///< Null if the slots are copies.
  cpu::ZoneLock* locks;
  FaultSink faults;

  YOKE_FUNCTION void add(FixedSum* cell, double term) const {
    if (__builtin_expect(!(__builtin_fabs(term) <= largest), false)) {
      faults.raise(detail::same_bytes<Index>(term), detail::same_bytes<Index>(largest));
      term = 0;
    }
    // The products are exact, so fusing them changes nothing.
    const double scaled = term * factors[0] * factors[1];
#ifdef YOKE_DETAIL_GPU_PASS
    const FixedSum sum = FixedSum::of(scaled);
    gpu::add_pair(&cell[(gpu::warp_number() & (copies - 1)) * copy_stride].high, sum.high, sum.low);
#else
    add_on_host(cell, scaled);
#endif
  }

 private:
  void add_on_host(FixedSum* cell, double scaled) const {
    // Threads of two teams may have one number, so a slot goes to the first that asks.
    const auto me = reinterpret_cast<std::uintptr_t>(&cpu::worker_number);
    const auto number = static_cast<unsigned>(cpu::worker_number);
    const Index slot = number < slots ? number : 0;
    const std::uintptr_t owner = yoke::atomic_load(owners[slot]);
    if (seldom(owner != me) &&
        (owner != 0 || yoke::atomic_compare_exchange(owners[slot], 0, me) != 0)) {
      if (backlogs == nullptr) return cell->add_atomically(FixedSum::of(scaled));
      const cpu::DeferredTerm term{cell, scaled};
      return cpu::add_to_zone(locks[cpu::zone_of(cell)], &term, 1);
    }
    if (backlogs == nullptr) return cell[(slot + 1) * copy_stride].add(FixedSum::of(scaled));
    backlogs[slot].add(locks, {cell, scaled});
  }
};

/// A ScatterSum of any type, rank and layout.
class Scatter {
 public:
  Scatter(const ExecutionSpace& exec, int rank, const Index* extents, Layout layout,
          double largest_term, const std::string& label);

  const ExecutionSpace& space() const { return exec_; }
  const ScatterTerms& terms() const { return terms_; }

  /// The first copy. After `fold`, it holds every term.
  const Operand& cells() const { return cells_; }

  /// Throws unless the sums can go to `output`.
  void check_output(const Operand& output) const;

  void fold();

  /// Rounds the sums into a checked output, and starts again from zero. `folded` says that no term
  /// has come since `fold`.
  template <Real T>
  void collect(const Operand& output, bool folded = false);

  /// Adds or copies `from` to `to`, both of one shape, and zeroes `from`.
  void move_sums(const Operand& from, const Operand& to, bool adds) const;

 private:
  void release_slots();

  ExecutionSpace exec_;
  int exponent_;
  Array<FixedSum> copies_;
  Array<cpu::Backlog> backlogs_;
  Array<cpu::ZoneLock> locks_;
  Array<std::uintptr_t> owners_;
  Operand cells_{};
  ScatterTerms terms_{};
};

/// Sets `sums(c)` to the ScatterSum of the `terms(i)` for which `cell_of(i)` is c.
template <Real T>
void scatter_vector(const ExecutionSpace& exec, const IndexOperand& cell_of, const Operand& terms,
                    T largest_term, const Operand& sums);

}  // namespace yoke::detail
