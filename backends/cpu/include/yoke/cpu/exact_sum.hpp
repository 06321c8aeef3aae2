#pragma once

#include <cstdint>

#include "yoke/core/long_sum.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// The most terms that an ExactSummer takes at once.
inline constexpr int exact_block = 1024;

/// Adds blocks of terms to a LongSum, with SIMD where their exponents allow. src/exact_sum.cpp has
/// the method.
template <class Sum>
class ExactSummer {
 public:
  /// It prefetches what lies `lead` bytes beyond the terms that it reads.
  ExactSummer(const Backend& backend, Sum& sum, int lead = 0)
      : backend_(backend), sum_(sum), lead_(lead) {}
  ExactSummer(const ExactSummer&) = delete;
  ExactSummer& operator=(const ExactSummer&) = delete;
  ~ExactSummer();

  template <Real T>
  void take(const T* terms, int count);

  /// Only now does the sum hold every term.
  void finish();

 private:
  template <Real T>
  bool take_in_window(const T* terms, int count);
  template <Real T>
  void move_window(const T* terms, int count);
  template <Real T>
  void take_wide(const T* terms, int count);
  void empty_bin(int bin);

  const Backend& backend_;
  Sum& sum_;
  int lead_;
  int top_ = 0;     // The window's terms are below 2^top.
  int bottom_ = 0;  // They are multiples of 2^bottom.
  int levels_ = 0;  // 0 while there is no window.
  Index wide_blocks_ = 0;
  std::uint64_t* bins_ = nullptr;
};

/// Calls `add(sum, share)` on each thread of a team, and joins the sums.
template <class Sum>
Sum exact_sum_of_shares(int threads, Index count, FunctionRef<void(Sum&, Share)> add);

}  // namespace yoke::detail::cpu
