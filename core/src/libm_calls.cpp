#include "yoke/core/libm_calls.hpp"

#include <atomic>
#include <bit>
#include <cstdio>
#include <map>
#include <mutex>

#include "yoke/core/faults.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

#define YOKE_NAME(name) #name,
constexpr const char* libm_names[] = {YOKE_DETAIL_FOR_EACH_REPLACED(YOKE_NAME, YOKE_NAME, YOKE_NAME)
                                          YOKE_DETAIL_FOR_EACH_UNREPLACED(YOKE_NAME)};
#undef YOKE_NAME

/// A bit for each function.
constinit std::atomic<std::uint64_t> noted_calls{0};

std::string libm_warning(const char* kernel, LibmFunction function) {
  const char* const name = libm_names[static_cast<int>(function)];
  // g++ joins the two into one call.
  const bool both = function == LibmFunction::sincos;
  return join("yoke: warning: kernel \"", kernel, "\" calls the C library's ",
              both ? "sin and cos" : name, ", whose bits differ between CPUs and GPUs; ",
              function > LibmFunction::sincos ? "build it from the functions of yoke::math"
              : both ? "use yoke::math::sin and yoke::math::cos, or yoke::math::sincos"
                     : join("use yoke::math::", name),
              "\n");
}

[[gnu::cold, gnu::noinline]] void print_libm_warnings(const char* kernel) {
  struct Warned {
    ForkSafe<> mutex;
    std::map<const char*, std::uint64_t> by_kernel;
  };
  auto& [mutex, by_kernel] = once([] { return Warned(); });
  const char* const label = lasting_label(kernel);
  const std::lock_guard lock(mutex);
  std::uint64_t& warned = by_kernel[label];
  std::uint64_t fresh = noted_calls.exchange(0) & ~warned;
  for (warned |= fresh; fresh != 0; fresh &= fresh - 1) {
    const auto function = static_cast<LibmFunction>(std::countr_zero(fresh));
    std::fputs(libm_warning(kernel, function).c_str(), stderr);
  }
}

}  // namespace

void note_libm_call(LibmFunction function) noexcept {
  const std::uint64_t bit = std::uint64_t{1} << static_cast<int>(function);
  if ((noted_calls.load(std::memory_order_relaxed) & bit) == 0) noted_calls |= bit;
}

void warn_of_libm_calls(const char* kernel) noexcept {
  try {
    if (noted_calls.load(std::memory_order_relaxed) != 0) print_libm_warnings(kernel);
  } catch (const std::exception&) {
    // With no memory for its text, the warning is dropped.
  }
}

}  // namespace yoke::detail
