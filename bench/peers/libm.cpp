// Other libraries' elementary functions, in OpenMP loops that the build compiles for its own
// machine.

#include <cstring>

#include "c_functions.hpp"
#include "peer.hpp"

#if defined(YOKE_HAS_SLEEF) && defined(__AVX2__)
#include <sleef.h>
#define YOKE_USES_SLEEF
#endif

namespace yoke::bench {
namespace {

/// `Lanes` is T, or a vector of them whose length divides the count.
template <class Lanes, class T, class Call>
std::function<void()> passes_of(const Case& what, const Stage& stage, Function name,
                                Call function) {
  constexpr Index lanes = sizeof(Lanes) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  if (what.shape[0] % lanes != 0) return {};
  return [=, n = what.shape[0], threads = stage.exec().threads(), x = stage.data<T>(0),
          y = stage.data<T>(1)] {
    const Arguments<T> arguments(name);
#pragma omp parallel num_threads(threads) firstprivate(arguments)
    {
#pragma omp for schedule(static)
      for (Index i = 0; i < n; ++i) y[i] = 0;
      for (const T offset : arguments.offsets) {
#pragma omp for schedule(static)
        for (Index i = 0; i < n; i += lanes) {
          Lanes from;
          Lanes sum;
          std::memcpy(&from, x + i, sizeof(from));
          std::memcpy(&sum, y + i, sizeof(sum));
          sum += function(from * arguments.spread + arguments.centre + offset,
                          T{1} - from * T{4} + offset);
          std::memcpy(y + i, &sum, sizeof(sum));
        }
      }
    }
  };
}

template <class T>
std::function<void()> bind_glibc(const Case& what, const Stage& stage) {
  return with_function(
      what.operation->name, [&]<Function Name>(std::integral_constant<Function, Name>) {
        return passes_of<T, T>(what, stage, Name, [](T x, T y) { return c_function<Name>(x, y); });
      });
}

#ifdef YOKE_USES_SLEEF
#ifdef __AVX512F__
constexpr int vector_bytes = 64;
#define YOKE_SLEEF(name, ulp) \
  of_type<T>(Sleef_##name##f16_u##ulp##avx512f, Sleef_##name##d8_u##ulp##avx512f)
#else
constexpr int vector_bytes = 32;
#define YOKE_SLEEF(name, ulp) \
  of_type<T>(Sleef_##name##f8_u##ulp##avx2, Sleef_##name##d4_u##ulp##avx2)
#endif

template <class T>
using Vector [[gnu::vector_size(vector_bytes)]] = T;

template <class T, class ForFloats, class ForDoubles>
auto of_type(ForFloats for_floats, ForDoubles for_doubles) {
  if constexpr (std::is_same_v<T, float>) {
    return for_floats;
  } else {
    return for_doubles;
  }
}

/// Those of 1 ULP. SLEEF has no rsqrt, and its hypot and erfc come only with other errors.
template <class T>
std::function<void()> bind_sleef(const Case& what, const Stage& stage) {
#define YOKE_TRY(function, ulp, ...)                                                            \
  if (what.operation->name == #function) {                                                      \
    return passes_of<Vector<T>, T>(what, stage, Function::function,                             \
                                   [](Vector<T> x, [[maybe_unused]] Vector<T> y) -> Vector<T> { \
                                     return YOKE_SLEEF(function, ulp)(__VA_ARGS__);             \
                                   });                                                          \
  }
  // clang-format off
  YOKE_TRY(exp, 10, x) YOKE_TRY(exp2, 10, x) YOKE_TRY(expm1, 10, x) YOKE_TRY(log, 10, x)
  YOKE_TRY(log2, 10, x) YOKE_TRY(log10, 10, x) YOKE_TRY(log1p, 10, x) YOKE_TRY(cbrt, 10, x)
  YOKE_TRY(sin, 10, x) YOKE_TRY(cos, 10, x) YOKE_TRY(tan, 10, x) YOKE_TRY(asin, 10, x)
  YOKE_TRY(acos, 10, x) YOKE_TRY(atan, 10, x) YOKE_TRY(sinh, 10, x) YOKE_TRY(cosh, 10, x)
  YOKE_TRY(tanh, 10, x) YOKE_TRY(erf, 10, x) YOKE_TRY(erfc, 15, x) YOKE_TRY(pow, 10, x, y)
  YOKE_TRY(hypot, 35, x, y) YOKE_TRY(atan2, 10, x, y)
  return {};
  // clang-format on
#undef YOKE_TRY
}
#endif

}  // namespace

Peer glibc_peer() { return {"glibc", either_type(bind_glibc<float>, bind_glibc<double>)}; }

std::optional<Peer> sleef_peer() {
#ifdef YOKE_USES_SLEEF
  return Peer{"SLEEF", either_type(bind_sleef<float>, bind_sleef<double>)};
#else
  return std::nullopt;
#endif
}

}  // namespace yoke::bench
