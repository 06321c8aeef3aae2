#include "routines.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <typeinfo>

#include "dispatcher.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/matrix.hpp"
#include "yoke/reductions.hpp"
#include "yoke/vector.hpp"

namespace yoke::detail::blas {
namespace {

template <class T>
using Vector = View<T, 1, Layout::strided>;

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// With a negative increment, the first element is the one at the highest address.
template <class T>
Vector<T> vector_at(T* x, Index n, Index increment) {
  return {Unchecked{}, increment < 0 ? x - (n - 1) * increment : x, {n}, {increment}, {}};
}

template <class T>
MatrixView<T> matrix_at(T* a, Index rows, Index columns, Index pitch, bool transposed = false) {
  return {Unchecked{},
          a,
          {rows, columns},
          transposed ? Strides<2>(pitch, 1) : Strides<2>(1, pitch),
          {}};
}

/// Whether no step of an element-wise loop can touch what another writes.
template <class T>
bool independent(Index n, const T* x, Index incx, const T* y, Index incy) {
  const auto range = [n](const T* first, Index increment) {
    return address_range(named("", vector_at(first, n, increment)));
  };
  return incy != 0 && ((x == y && incx == incy) || !range(x, incx).intersects(range(y, incy)));
}

Dispatcher& dispatcher() {
  return once([] { return Dispatcher(); });
}

/// Whether a scalar is 0 of either sign. A comparison would say so of a subnormal too if the caller
/// flushes those, and might trap on a NaN.
template <class T>
bool is_zero(T value) {
  return same_bytes<Bits<T>>(value) << 1 == 0;
}

template <class T>
bool is_one(T value) {
  return same_bytes<Bits<T>>(value) == same_bytes<Bits<T>>(T{1});
}

/// Calls `work` with the process's dispatcher.
template <class Work>
auto run(const Work& work) noexcept {
  try {
    // A program that is recording a queue knows nothing of these, and needs the result now.
    std::optional<RecordingScope> unrecorded;
    if (anyone_records()) unrecorded.emplace(nullptr);
    return work(dispatcher());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "yoke_blas: %s\n", error.what());
    std::exit(EXIT_FAILURE);  // NOLINT(concurrency-mt-unsafe): Fortran's buffers must be written.
  }
}

/// BLAS forbids an output that overlaps an input, but programs get away with it elsewhere. So when
/// yoke refuses a product, it is tried once more on copies of the inputs.
template <class A, class B, class Multiply>
void despite_overlap(const ExecutionSpace& cpu, const A& a, const B& b, const Multiply& multiply) {
  try {
    multiply(a, b);
  } catch (const Error& error) {
    if (typeid(error) != typeid(Error)) throw;  // The output may be half written.
    Array<ElementOf<A>, A::rank> own_a(uninitialized, cpu, a.extents());
    Array<ElementOf<B>, B::rank> own_b(uninitialized, cpu, b.extents());
    yoke::copy(cpu, a, own_a);
    yoke::copy(cpu, b, own_b);
    multiply(A(own_a.view()), B(own_b.view()));
  }
}

}  // namespace

template <Real T>
void Routines<T>::axpy(int n, T alpha, const T* x, int incx, T* y, int incy) noexcept {
  if (n <= 0 || is_zero(alpha)) return;
  const auto from = vector_at(x, n, incx);
  const auto to = vector_at(y, n, incy);
  if (independent<T>(n, x, incx, y, incy)) {
    return run([&](Dispatcher& on) { yoke::axpy(on.cpu(), alpha, from, to); });
  }
  const DefaultFloatMode mode;
  for (int i = 0; i < n; ++i) to(i) = yoke::fma(alpha, from(i), to(i));
}

template <Real T>
void Routines<T>::scal(int n, T alpha, T* x, int incx) noexcept {
  if (n <= 0 || incx <= 0 || is_one(alpha)) return;
  run([&](Dispatcher& on) { scale(on.cpu(), alpha, vector_at(x, n, incx)); });
}

template <Real T>
void Routines<T>::copy(int n, const T* x, int incx, T* y, int incy) noexcept {
  constexpr int least_worth_planning = 256;
  if (n <= 0) return;
  const auto from = vector_at(x, n, incx);
  const auto to = vector_at(y, n, incy);
  if (n >= least_worth_planning && independent<T>(n, x, incx, y, incy)) {
    return run([&](Dispatcher& on) { yoke::copy(on.cpu(), from, to); });
  }
  for (int i = 0; i < n; ++i) to(i) = from(i);
}

template <Real T>
T Routines<T>::dot(int n, const T* x, int incx, const T* y, int incy) noexcept {
  if (n <= 0) return 0;
  return run([&](Dispatcher& on) {
    return yoke::dot(on.cpu(), vector_at(x, n, incx), vector_at(y, n, incy));
  });
}

template <Real T>
T Routines<T>::nrm2(int n, const T* x, int incx) noexcept {
  if (n <= 0) return 0;
  return run([&](Dispatcher& on) { return norm2(on.cpu(), vector_at(x, n, incx)); });
}

template <Real T>
T Routines<T>::asum(int n, const T* x, int incx) noexcept {
  if (n <= 0 || incx <= 0) return 0;
  return run([&](Dispatcher& on) { return norm1(on.cpu(), vector_at(x, n, incx)); });
}

template <Real T>
int Routines<T>::iamax(int n, const T* x, int incx) noexcept {
  if (n <= 0 || incx <= 0) return 0;
  return run([&](Dispatcher& on) {
    return static_cast<int>(argmax_abs(on.cpu(), vector_at(x, n, incx)) + 1);
  });
}

template <Real T>
int Routines<T>::gemv(Transposed transa, int m, int n, T alpha, const T* a, int lda, const T* x,
                      int incx, T beta, T* y, int incy) noexcept {
  if (!transa) return 1;
  if (m < 0) return 2;
  if (n < 0) return 3;
  if (lda < std::max(1, m)) return 6;
  if (incx == 0) return 8;
  if (incy == 0) return 11;
  if (m == 0 || n == 0 || (is_zero(alpha) && is_one(beta))) return 0;

  const Index rows = *transa ? n : m;
  const Index terms = is_zero(alpha) ? 0 : *transa ? m : n;  // A and x may then be null.
  run([&](Dispatcher& on) {
    despite_overlap(on.cpu(), matrix_at(a, rows, terms, lda, *transa),
                    vector_at(x, terms, terms == 0 ? 1 : incx),
                    [&](const auto& matrix, const auto& factors) {
                      yoke::gemv(on.cpu(), alpha, matrix, factors, beta, vector_at(y, rows, incy));
                    });
  });
  return 0;
}

template <Real T>
int Routines<T>::gemm(Transposed transa, Transposed transb, int m, int n, int k, T alpha,
                      const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc) noexcept {
  if (!transa) return 1;
  if (!transb) return 2;
  if (m < 0) return 3;
  if (n < 0) return 4;
  if (k < 0) return 5;
  if (lda < std::max(1, *transa ? k : m)) return 8;
  if (ldb < std::max(1, *transb ? n : k)) return 10;
  if (ldc < std::max(1, m)) return 13;
  const Index terms = is_zero(alpha) ? 0 : k;
  if (m == 0 || n == 0 || (terms == 0 && is_one(beta))) return 0;

  run([&](Dispatcher& on) {
    despite_overlap(on.cpu(), matrix_at(a, m, terms, lda, *transa),
                    matrix_at(b, terms, n, ldb, *transb), [&](const auto& left, const auto& right) {
                      on.gemm(Product<T>{alpha, left, right, beta, matrix_at(c, m, n, ldc)});
                    });
  });
  return 0;
}

template struct Routines<float>;
template struct Routines<double>;

}  // namespace yoke::detail::blas
