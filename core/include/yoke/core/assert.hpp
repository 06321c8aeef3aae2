#pragma once

// A check inside a kernel. How a failure gets out depends on where the kernel runs:
//
//   On a GPU        the thread leaves a report, which its queue throws at the next wait
//   In a SIMD loop  a branch out of the loop would keep it scalar, so the thread notes the failure
//                   and throws after its share. Only a floating-point condition does so, since one
//                   on an integer may guard a subscript.
//   Anywhere else   it throws

#include <cstdint>
#include <string>
#include <type_traits>

#include "yoke/core/access.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/faults.hpp"

/// `YOKE_ASSERT(condition, "message")`, in a kernel or outside one. If the condition is false, the
/// launch or the next wait throws a yoke::Error with the kernel's label, the message, the file and
/// the line. The space stays usable. `NDEBUG` does not turn it off.
#define YOKE_ASSERT(condition, ...)                                                        \
  ::yoke::detail::assert_that<decltype(YOKE_DETAIL_LEAD_OF(condition))>(                   \
      static_cast<bool>(condition),                                                        \
      {__VA_OPT__("" __VA_ARGS__ "; ") #condition " is false at " __FILE__                 \
                                                  ":" YOKE_DETAIL_EXPANDED_TEXT(__LINE__), \
       __LINE__})

// NOLINTNEXTLINE(bugprone-macro-parentheses): the operator must take the first operand alone.
#define YOKE_DETAIL_LEAD_OF(condition) ::yoke::detail::Lead<false>{} <= condition

namespace yoke::detail {

/// The type of `Lead<false>{} <= condition` tells whether the condition starts with a
/// floating-point number. The expression is never evaluated.
template <bool IsReal>
struct Lead {
  template <class T>
  YOKE_FUNCTION Lead<IsReal || std::is_floating_point_v<T>> operator<=(const T&) const;

#define YOKE_DETAIL_KEEP_LEAD(name) \
  template <class T>                \
  YOKE_FUNCTION Lead name(const T&) const;

  YOKE_DETAIL_KEEP_LEAD(operator<)
  YOKE_DETAIL_KEEP_LEAD(operator>)
  YOKE_DETAIL_KEEP_LEAD(operator>=)
  YOKE_DETAIL_KEEP_LEAD(operator==)
  YOKE_DETAIL_KEEP_LEAD(operator!=)
  YOKE_DETAIL_KEEP_LEAD(operator&)
  YOKE_DETAIL_KEEP_LEAD(operator^)
  YOKE_DETAIL_KEEP_LEAD(operator|)
  YOKE_DETAIL_KEEP_LEAD(operator&&)
  YOKE_DETAIL_KEEP_LEAD(operator||)

#undef YOKE_DETAIL_KEEP_LEAD

  YOKE_FUNCTION explicit operator bool() const;
};

struct Assertion {
  const char* text;  ///< A literal.
  int line;
};

/// Names the kernel, or nothing if `kernel` is null.
std::string describe_assertion(const char* kernel, const char* text);

/// What a failure throws on the CPU. It names the thread's current activity.
class AssertionError : public Error {
 public:
  explicit AssertionError(const char* text);

  const char* text() const { return text_; }

 private:
  const char* text_;
};

[[noreturn, gnu::cold]] void throw_assertion(const char* text);

/// The address of a failure's text, below a number that is greatest for the first line.
enum class NotedFailure : std::int64_t { none };

inline constexpr int noted_address_bits = 48;

/// That of this thread's loops so far.
extern thread_local constinit NotedFailure noted_failure;

/// Where the running SIMD loop keeps its own.
extern thread_local constinit NotedFailure* loop_failure;

/// The scope of a SIMD loop. The compiler follows `loop_failure` into the kernel, unless
/// that has an atomic or a call that it cannot see into. The note is then a register.
class LoopNotes {
 public:
  explicit LoopNotes(NotedFailure& note) : note_(note) { loop_failure = &note; }
  LoopNotes(const LoopNotes&) = delete;
  LoopNotes& operator=(const LoopNotes&) = delete;

  ~LoopNotes() {
    loop_failure = nullptr;
    if (seldom(note_ != NotedFailure::none)) noted_failure = larger(noted_failure, note_);
  }

 private:
  NotedFailure& note_;
};

/// Outside a template, nvcc would answer the question before g++ sees it.
template <class Note = NotedFailure>
[[gnu::always_inline]] inline bool in_simd_loop() {
  return __builtin_constant_p(static_cast<Note*>(loop_failure) != nullptr) != 0 &&
         loop_failure != nullptr;
}

[[gnu::always_inline]] inline void note_unless(bool holds, Assertion assertion) {
  constexpr int last_line = (1 << (63 - noted_address_bits)) - 1;
  const std::int64_t note =
      reinterpret_cast<std::intptr_t>(assertion.text) +
      (std::int64_t{larger(last_line - assertion.line, 0)} << noted_address_bits);
  *loop_failure = NotedFailure{larger(static_cast<std::int64_t>(*loop_failure), holds ? 0 : note)};
}

/// Throws the failure that this thread has noted, if it has one, and forgets it.
void throw_noted_failure();

template <class Leading, bool Checked = checks_views>
[[gnu::always_inline]] YOKE_FUNCTION inline void assert_that(bool holds, Assertion assertion) {
#ifdef YOKE_DETAIL_GPU_PASS
  if (__builtin_expect(!holds, false)) gpu::fail_assertion<FaultReport>(assertion.text);
#else
  if (!Checked && std::is_same_v<Leading, Lead<true>> && in_simd_loop()) {
    note_unless(holds, assertion);
  } else if (seldom(!holds)) {
    throw_assertion(assertion.text);
  }
#endif
}

}  // namespace yoke::detail
