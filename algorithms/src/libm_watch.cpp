// Where `ld --wrap` sends a CHECKED target's calls of the C library's functions. This file is an
// archive of its own, since the wrappers must be linked into the target itself.

#include "yoke/core/activity.hpp"
#include "yoke/core/libm_calls.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail {
namespace {

void watch(LibmFunction function) {
  if (cpu::worker_number != cpu::no_team || Activity::any()) note_libm_call(function);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
#define YOKE_WRAP(name, symbol, Result, parameters, arguments)                 \
  extern "C" Result __real_##symbol parameters;                                \
  extern "C" [[gnu::visibility("hidden")]] Result __wrap_##symbol parameters { \
    watch(LibmFunction::name);                                                 \
    return __real_##symbol arguments;                                          \
  }
#define YOKE_UNARY(name) \
  YOKE_WRAP(name, name, double, (double x), (x)) YOKE_WRAP(name, name##f, float, (float x), (x))
#define YOKE_BINARY(name)                                     \
  YOKE_WRAP(name, name, double, (double x, double y), (x, y)) \
  YOKE_WRAP(name, name##f, float, (float x, float y), (x, y))
#define YOKE_SINCOS(name)                                                  \
  YOKE_WRAP(name, name, void, (double x, double* s, double* c), (x, s, c)) \
  YOKE_WRAP(name, name##f, void, (float x, float* s, float* c), (x, s, c))

YOKE_DETAIL_FOR_EACH_REPLACED(YOKE_UNARY, YOKE_BINARY, YOKE_SINCOS)
YOKE_DETAIL_FOR_EACH_UNREPLACED(YOKE_UNARY)
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)

}  // namespace yoke::detail
