// The library's scalar copy of yoke::math, for callers that do not inline it.

#include "yoke/core/float_mode.hpp"
#include "yoke/detail/math/evaluate.hpp"

namespace yoke::detail::math {
namespace {

#ifdef __x86_64__
template <Function Name, class T>
[[gnu::noinline, gnu::target("fma")]] T with_fma_instruction(T x, T y) {
  return compute<Name, T>(x, y).value;
}
#endif

/// The compiler may move arithmetic across a change of mode, but not this call.
template <Function Name, class T>
[[gnu::noinline]] T on_this_cpu(T x, T y) {
  asm volatile("" ::: "memory");
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma")) return with_fma_instruction<Name>(x, y);
#endif
  return compute<Name, T>(x, y).value;
}

}  // namespace

template <Function Name, class T>
T on_host(T x, T y) noexcept {
  KeptFloatState kept;
  if (!seldom(!kept.has_default_mode())) return on_this_cpu<Name>(x, y);
  const DefaultFloatMode mode;
  return on_this_cpu<Name>(x, y);
}

#define YOKE_ON_HOST_FOR(T, name) template T on_host<Function::name, T>(T, T) noexcept;
#define YOKE_ON_HOST(name) YOKE_DETAIL_FOR_EACH_REAL(YOKE_ON_HOST_FOR, name)
YOKE_DETAIL_FOR_EACH_FUNCTION(YOKE_ON_HOST)
YOKE_ON_HOST(first_normal)
YOKE_ON_HOST(second_normal)

}  // namespace yoke::detail::math
