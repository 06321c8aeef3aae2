#include <charconv>
#include <limits>
#include <string_view>

#include "gpu.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"

namespace yoke::detail::sim {
namespace {

/// The power of two that a unit stands for, or −1.
int unit_bits(std::string_view unit) {
  if (unit.empty()) return 0;
  const std::size_t place = std::string_view("kmg").find(unit.front());
  const bool known =
      place != std::string_view::npos && (unit.size() == 1 || unit.substr(1) == "ib");
  return known ? 10 * (static_cast<int>(place) + 1) : -1;
}

enum class Kind : std::uint8_t { seed, ordinal, size };

template <class Number>
void read(const char* name, Kind kind, Number& number) {
  const std::string text = setting(name);
  if (text.empty()) return;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const int bits = kind == Kind::size ? unit_bits({stop, end}) : stop == end ? 0 : -1;
  if (error != std::errc{} || bits < 0 || (kind != Kind::seed && number < 1) ||
      number > std::numeric_limits<Number>::max() >> bits) {
    fail("sim: ", name, " is \"", environment(name), "\"; give ",
         kind == Kind::size   ? "a size such as 65536, 64K, 16M or 2G"
         : kind == Kind::seed ? "a whole number from 0"
                              : "a whole number from 1");
  }
  number <<= bits;
}

}  // namespace

SimOptions options_from_environment() {
  SimOptions options;
  read("YOKE_SIM_SEED", Kind::seed, options.seed);
  read("YOKE_SIM_MEMORY", Kind::size, options.memory_bytes);
  read("YOKE_SIM_SCRATCH", Kind::size, options.scratch_bytes);
  read("YOKE_SIM_FAIL_ALLOCATION", Kind::ordinal, options.failing_allocation);
  options.failing_kernel = environment("YOKE_SIM_FAIL_KERNEL");
  return options;
}

}  // namespace yoke::detail::sim
