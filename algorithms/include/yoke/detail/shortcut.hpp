#pragma once

// A short operation on the CPU takes less time than the full checks. Most calls are on dense host
// memory, where a few comparisons, many of which the compiler settles, show that every check would
// pass. Each function here then runs the operation and returns true. In any doubt it returns false,
// and the call goes the long way, which is where errors are worded.

#include <cstdint>

#include "yoke/backends/direct_kernels.hpp"
#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail {

/// The addresses [begin, end).
struct Stretch {
  std::uintptr_t begin;
  std::uintptr_t end;

  template <class T>
  static Stretch of(const T* first, Index count) {
    const auto address = reinterpret_cast<std::uintptr_t>(first);
    return {address, address + static_cast<std::uintptr_t>(count) * sizeof(T)};
  }

  /// Of a matrix whose strides are not negative.
  template <class T>
  static Stretch of(const Matrix<T>& a) {
    return of(a.data, (a.rows - 1) * a.row_stride + (a.columns - 1) * a.column_stride + 1);
  }

  bool apart_from(const Stretch& other) const { return end <= other.begin || other.end <= begin; }
};

template <class V>
bool is_on_host(const V& elements) {
  return elements.data() != nullptr && elements.memory_space() != MemorySpace::device;
}

template <class T, Layout L>
bool is_host_line(const View<T, 1, L>& x, Index count) {
  return x.extent(0) == count && (L != Layout::strided || x.stride(0) == 1) &&
         detail::is_on_host(x);
}

template <class T, class U, Layout L>
Matrix<T> matrix_of(const View<U, 2, L>& a) {
  return {a.data(), a.extent(0), a.extent(1), L == Layout::column_major ? 1 : a.stride(0),
          L == Layout::row_major ? 1 : a.stride(1)};
}

/// Whether a matrix is not empty, and lies forward from its first element, apart from `output`.
template <class T>
[[gnu::always_inline]] inline bool is_plain_input(const Matrix<T>& a, const Stretch& output) {
  return ((a.rows - 1) | (a.columns - 1) | a.row_stride | a.column_stride) >= 0 &&
         Stretch::of(a).apart_from(output);
}

/// An input that the formula lacks is passed as z, and a scalar that it lacks as 0.
template <class A, class X, class B, class Y, class Z>
[[gnu::always_inline]] inline bool ran_elementwise(const ExecutionSpace& exec, Formula formula,
                                                   const A& a, const X& x, const B& b, const Y& y,
                                                   Z& z) {
  using T = ElementOf<Z>;
  if constexpr (rank_of<Z> == 1 && std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
    const DirectTable* direct = exec.backend().direct_kernels();
    const Index count = z.size();
    const auto fits = [&](const auto& input) {
      return is_host_line(yoke::view(input), count) &&
             (input.data() == z.data() ||
              Stretch::of(input.data(), count).apart_from(Stretch::of(z.data(), count)));
    };
    if (direct == nullptr || count == 0 || !is_host_line(yoke::view(z), count) || !fits(x) ||
        !fits(y))
      return false;
    direct->of<T>().elementwise[static_cast<int>(formula)](exec.backend(), detail::nearest<T>(a),
                                                           x.data(), detail::nearest<T>(b),
                                                           y.data(), z.data(), count);
    return true;
  } else {
    return false;
  }
}

template <class X, class Y, class Result>
[[gnu::always_inline]] inline bool ran_reduction(const ExecutionSpace& exec, Reduction reduction,
                                                 const X& x, const Y& y, Result* result) {
  if constexpr (X::rank == 1) {
    const DirectTable* direct = exec.backend().direct_kernels();
    const Index count = x.size();
    const auto fits = [&](const auto& input) {
      return is_host_line(yoke::view(input), count) &&
             Stretch::of(input.data(), count).apart_from(Stretch::of(result, 1));
    };
    if (direct == nullptr || count == 0 || !fits(x) || !fits(y)) return false;
    direct->of<ElementOf<X>>().reduce[static_cast<int>(reduction)](exec.backend(), x.data(),
                                                                   y.data(), count, result);
    return true;
  } else {
    return false;
  }
}

template <class Alpha, class A, class X, class Beta, class Y>
bool ran_gemv(const ExecutionSpace& exec, const Alpha& alpha, const A& a, const X& x,
              const Beta& beta, Y& y) {
  using T = ElementOf<Y>;
  if constexpr (std::is_arithmetic_v<Alpha> && std::is_arithmetic_v<Beta>) {
    const DirectTable* direct = exec.backend().direct_kernels();
    const auto matrix = matrix_of<const T>(yoke::view(a));
    if (direct == nullptr || !detail::is_on_host(a) ||
        !is_host_line(yoke::view(x), matrix.columns) || !is_host_line(yoke::view(y), matrix.rows)) {
      return false;
    }
    const Stretch written = Stretch::of(y.data(), matrix.rows);
    if (!is_plain_input(matrix, written) ||
        !Stretch::of(x.data(), matrix.columns).apart_from(written))
      return false;
    direct->of<T>().gemv(exec.backend(), detail::nearest<T>(alpha), matrix, x.data(),
                         detail::nearest<T>(beta), y.data());
    return true;
  } else {
    return false;
  }
}

template <class Alpha, class A, class B, class Beta, class C>
bool ran_gemm(const ExecutionSpace& exec, const Alpha& alpha, const A& a, const B& b,
              const Beta& beta, C& c) {
  using T = ElementOf<A>;
  if constexpr (A::rank == 2 && Real<T> && std::is_arithmetic_v<Alpha> &&
                std::is_arithmetic_v<Beta>) {
    const DirectTable* direct = exec.backend().direct_kernels();
    if (direct == nullptr || !detail::is_on_host(a) || !detail::is_on_host(b) ||
        !detail::is_on_host(c))
      return false;
    const auto run = [&](const Matrix<const T>& left, const Matrix<const T>& right,
                         const Matrix<T>& product) {
      if (left.rows != product.rows || left.columns != right.rows ||
          right.columns != product.columns || product.column_stride != 1 ||
          product.row_stride < product.columns) {
        return false;
      }
      const Stretch written = Stretch::of(product);
      if (!is_plain_input(left, written) || !is_plain_input(right, written)) return false;
      direct->of<T>().gemm(exec.backend(), detail::nearest<T>(alpha), left, right,
                           detail::nearest<T>(beta), product);
      return true;
    };
    const auto left = matrix_of<const T>(yoke::view(a));
    const auto right = matrix_of<const T>(yoke::view(b));
    const auto product = matrix_of<T>(yoke::view(c));
    // The transposed product has the same chains.
    return product.column_stride == 1
               ? run(left, right, product)
               : run(right.transposed(), left.transposed(), product.transposed());
  } else {
    return false;
  }
}

}  // namespace yoke::detail
