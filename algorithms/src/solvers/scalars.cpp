#include "rules.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/parallel_reduce.hpp"

namespace yoke::detail {

template <class T>
struct Factors {
  T x;
  T y;
};

/// It sums as `dot` does, and its result is the scalars after a rule.
template <class T>
struct DotAndRule : Sum<T> {
  using Signature = Reduces<Factors<T>, SolverScalars<T>>;

  const SolverScalars<T>* before;
  int slot;
  Rule rule;

  YOKE_FUNCTION static void take(T& lane, Factors<T> term) {
    lane = yoke::fma(term.x, term.y, lane);
  }

  YOKE_FUNCTION SolverScalars<T> finish(T total) const {
    SolverScalars<T> after = *before;
    (slot == 0 ? after.dots[0] : after.dots[1]) = total + T{0};
    Rules<T>::apply(rule, after);
    return after;
  }
};

template <Real T>
void ScalarKernels<T>::apply(Rule rule, GmresRule of_gmres, LeastSquares<T> problem) const {
  SolverScalars<T>* const stored = scalars.data();
  parallel_for(exec, label, 1, YOKE_KERNEL((Index) {
                 SolverScalars<T> s = *stored;
                 Rules<T>::apply(of_gmres, s, problem);
                 Rules<T>::apply(rule, s);
                 *stored = s;
               }));
}

template <Real T>
void ScalarKernels<T>::dot(int slot, View<const T> x, View<const T> y, Rule rule) const {
  parallel_reduce(exec, label, x.size(), DotAndRule<T>{{}, scalars.data(), slot, rule},
                  YOKE_KERNEL((Index i) { return Factors<T>{x(i), y(i)}; }), scalars);
}

template <Real T>
void ScalarKernels<T>::step(const T* factor, View<const T> p, View<const T> q, View<T> d, View<T> r,
                            Rule rule) const {
  parallel_reduce(exec, label, r.size(), DotAndRule<T>{{}, scalars.data(), 0, rule},
                  YOKE_KERNEL((Index i) {
                    const T a = *factor;
                    const T corrected = a == 0 ? d(i) : yoke::fma(a, p(i), d(i));
                    const T left = a == 0 ? r(i) : yoke::fma(-a, q(i), r(i));
                    d(i) = corrected;
                    r(i) = left;
                    return Factors<T>{left, left};
                  }),
                  scalars);
}

#define YOKE_SCALARS(T, ...) template struct ScalarKernels<T>;
YOKE_DETAIL_FOR_EACH_REAL(YOKE_SCALARS)

}  // namespace yoke::detail
