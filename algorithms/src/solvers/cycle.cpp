// The three methods, after Saad's "Iterative Methods for Sparse Linear Systems". GMRES makes its
// basis orthogonal by classical Gram-Schmidt, twice, since that takes all the dot products at once.

#include "cycle.hpp"

#include "yoke/copy.hpp"
#include "yoke/core/slice.hpp"
#include "yoke/exact_sum.hpp"
#include "yoke/matrix.hpp"
#include "yoke/reductions.hpp"
#include "yoke/vector.hpp"

namespace yoke::detail {
namespace {

constexpr Index first_own_vector = 2;

Index own_vectors(Method method, Index restart) {
  if (method == Method::gmres) return restart + 1;
  return method == Method::cg ? 2 : 4;
}

/// Whole cache lines keep the vectors aligned. An odd count of them keeps the same elements of
/// several vectors out of one cache set.
template <class T>
Index vector_pitch(Index size) {
  constexpr Index line = 128 / sizeof(T);
  return (ceil_div(size, line) | 1) * line;
}

}  // namespace

template <Real T>
Cycle<T>::Cycle(const ExecutionSpace& exec, Method method, const LinearSystem<T>& system,
                const solvers::Options& options)
    : exec_(exec),
      method_(method),
      system_(system),
      exact_dots_(options.exact_dots),
      restart_(method == Method::gmres ? smaller(Index{options.restart}, options.max_iterations)
                                       : 0),
      size_(system.b.size()),
      vectors_(uninitialized, exec,
               {first_own_vector + own_vectors(method, restart_) +
                    (system.precondition != nullptr ? 1 : 0),
                vector_pitch<T>(size_)},
               name_of(method)),
      least_squares_(uninitialized, exec, {(LeastSquares<T>::vectors + restart_) * (restart_ + 1)},
                     name_of(method)),
      scalars_(uninitialized, exec, {}, name_of(method)) {}

template <Real T>
View<T> Cycle<T>::vector(Index number) {
  return slice(vectors_, number, between(0, size_));
}

template <Real T>
View<T, 2> Cycle<T>::basis(Index count) {
  return slice(vectors_, between(first_own_vector, first_own_vector + count), between(0, size_));
}

template <Real T>
template <int Rank>
View<T, Rank> Cycle<T>::in_space(T* address, const Extents<Rank>& extents) const {
  return {Unchecked{}, address, extents, Strides<Rank>::all(1), scalars_.view().location()};
}

template <Real T>
T Cycle<T>::dot(View<const T> x, View<const T> y) const {
  if (system_.ranks != nullptr) return system_.ranks->dot(x, y);
  return exact_dots_ ? yoke::exact_dot(exec_, x, y) : yoke::dot(exec_, x, y);
}

template <Real T>
T Cycle<T>::norm_max(View<const T> x) const {
  return system_.ranks != nullptr ? system_.ranks->norm_max(x) : yoke::norm_max(exec_, x);
}

template <Real T>
void Cycle<T>::dot_into(View<const T> x, View<const T> y, View<T, 0> result) {
  if (system_.ranks != nullptr) return yoke::fill(exec_, dot(x, y), result);
  exact_dots_ ? yoke::exact_dot(exec_, x, y, result) : yoke::dot(exec_, x, y, result);
}

template <Real T>
bool Cycle<T>::fuses() const {
  return system_.ranks == nullptr && !exact_dots_ && !exec_.backend().is_synchronous();
}

template <Real T>
void Cycle<T>::take_dot(int slot, View<const T> x, View<const T> y, Rule rule) {
  if (fuses() && rule != Rule::none) return kernels().dot(slot, x, y, rule);
  dot_into(x, y, in_space<0>(scalars_.data()->dots + slot, {}));
  if (rule != Rule::none) kernels().apply(rule);
}

template <Real T>
void Cycle<T>::move(T Scalars::* factor, View<const T> p, View<const T> q) {
  yoke::axpy(exec_, scalar(factor), p, correction());
  yoke::axpy(exec_,
             scalar(factor == &Scalars::alpha ? &Scalars::minus_alpha : &Scalars::minus_omega), q,
             residual());
}

template <Real T>
void Cycle<T>::take_step(T Scalars::* factor, View<const T> p, View<const T> q, Rule rule) {
  if (fuses()) return kernels().step(scalar(factor).data(), p, q, correction(), residual(), rule);
  move(factor, p, q);
  take_dot(0, residual(), residual(), rule);
}

template <Real T>
View<T> Cycle<T>::preconditioned(View<T> from) {
  if (system_.precondition == nullptr) return from;
  const View<T> to = vector(vectors_.extent(0) - 1);
  (*system_.precondition)(from, to);
  return to;
}

template <Real T>
auto Cycle<T>::scalars() const -> Scalars {
  Scalars now{};
  yoke::copy(exec_, scalars_, View<Scalars, 0>(&now, {}));
  return now;
}

template <Real T>
void Cycle<T>::start(T squared, T target) {
  Scalars first{};
  first.rho = first.squared = squared;
  first.target = target;
  yoke::fill(exec_, first, scalars_);
  const View<T> r = residual();
  const View<T> p = vector(first_own_vector);
  if (method_ == Method::gmres) {
    apply(GmresRule::start);
    return yoke::axpby(exec_, scalar(&Scalars::alpha), r, 0, p);
  }
  yoke::fill(exec_, 0, correction());
  if (method_ == Method::bicgstab) {
    yoke::copy(exec_, r, p);
    return yoke::copy(exec_, r, vector(first_own_vector + 3));
  }
  yoke::copy(exec_, preconditioned(r), p);
  take_dot(0, r, p, Rule::cg_start);
}

template <Real T>
void Cycle<T>::iterate(Index step) {
  switch (method_) {
    case Method::cg: return iterate_cg();
    case Method::bicgstab: return iterate_bicgstab();
    case Method::gmres: return iterate_gmres(step);
  }
}

template <Real T>
void Cycle<T>::iterate_cg() {
  const View<T> r = residual();
  const View<T> p = vector(first_own_vector);
  const View<T> q = vector(first_own_vector + 1);
  system_.multiply(p, q);
  take_dot(0, p, q, Rule::cg_alpha);
  take_step(&Scalars::alpha, p, q,
            system_.precondition != nullptr ? Rule::none : Rule::cg_plain_beta);
  const View<T> z = preconditioned(r);
  if (system_.precondition != nullptr) take_dot(1, r, z, Rule::cg_beta);
  yoke::axpby(exec_, 1, z, scalar(&Scalars::beta), p);
}

template <Real T>
void Cycle<T>::iterate_bicgstab() {
  const View<T> r = residual();
  const View<T> p = vector(first_own_vector);
  const View<T> v = vector(first_own_vector + 1);
  const View<T> t = vector(first_own_vector + 2);
  const View<T> shadow = vector(first_own_vector + 3);
  const View<T> y = preconditioned(p);
  system_.multiply(y, v);
  take_dot(0, shadow, v, Rule::bicgstab_alpha);
  move(&Scalars::alpha, y, v);

  const View<T> z = preconditioned(r);
  system_.multiply(z, t);
  take_dot(0, t, r);
  take_dot(1, t, t, Rule::bicgstab_omega);
  take_step(&Scalars::omega, z, t, Rule::none);

  take_dot(1, shadow, r, Rule::bicgstab_beta);
  yoke::axpy(exec_, scalar(&Scalars::minus_omega), v, p);
  yoke::axpby(exec_, 1, r, scalar(&Scalars::beta), p);
}

template <Real T>
void Cycle<T>::iterate_gmres(Index step) {
  const View<T, 2> known = basis(step + 1);
  const View<T> w = vector(first_own_vector + step + 1);
  system_.multiply(preconditioned(slice(known, step, all)), w);
  for (int pass = 0; pass < 2; ++pass) {
    const View<T> projections = in_space<1>(problem().projections(pass), {step + 1});
    if (system_.ranks == nullptr && !exact_dots_) {
      yoke::gemv(exec_, 1, known, w, 0, projections);
    } else {
      for (Index i = 0; i <= step; ++i) dot_into(slice(known, i, all), w, slice(projections, i));
    }
    yoke::gemv(exec_, -1, transposed(known), projections, 1, w);
  }
  take_dot(0, w, w);
  apply(GmresRule::column);
  yoke::scale(exec_, scalar(&Scalars::alpha), w);
}

template <Real T>
void Cycle<T>::finish(Index steps) {
  if (method_ != Method::gmres) return;
  apply(GmresRule::solve);
  yoke::gemv(exec_, 1, transposed(basis(steps)), in_space<1>(problem().side(), {steps}), 0,
             correction());
  yoke::copy(exec_, preconditioned(correction()), correction());
}

#define YOKE_CYCLE(T, ...) template class Cycle<T>;
YOKE_DETAIL_FOR_EACH_REAL(YOKE_CYCLE)

}  // namespace yoke::detail
