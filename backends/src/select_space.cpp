#include "yoke/backends/select_space.hpp"

#include <array>
#include <charconv>
#include <optional>

#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/cpu/backend.hpp"
#include "yoke/cuda/backend.hpp"
#include "yoke/serial/backend.hpp"
#include "yoke/sim/backend.hpp"

namespace yoke {
namespace {

using detail::fail;

/// A backend, and the number that may follow its name after a colon.
struct Entry {
  std::string_view name;
  std::string_view number;  // What the number counts. Empty if there is none.
  int least;
  int most;
  std::shared_ptr<detail::Backend> (*make)(std::optional<int>);
};

constexpr std::array registry{
    Entry{"serial", "", 0, 0, [](std::optional<int>) { return detail::serial::make_backend(); }},
    Entry{"cpu", "threads", 1, detail::cpu::most_threads, detail::cpu::make_backend},
    Entry{"cuda", "device", 0, detail::cuda::most_devices - 1, detail::cuda::make_backend},
    Entry{"sim", "", 0, 0, [](std::optional<int>) { return detail::sim::make_backend(); }},
};

std::string known_names() {
  std::string names;
  for (const Entry& entry : registry) {
    names += detail::join(entry.name,
                          entry.number.empty() ? "" : detail::join("[:", entry.number, "]"), ", ");
  }
  return names + "or auto";
}

ExecutionSpace select_best() {
  std::string note;
  try {
    return ExecutionSpace(detail::cuda::make_backend(std::nullopt));
  } catch (const Error& error) {
    note = error.what();
  }
  return ExecutionSpace(detail::cpu::make_backend(std::nullopt), note);
}

/// `origin` says where the name came from, for errors.
ExecutionSpace select(std::string_view name, const char* origin) {
  if (name == "auto") return select_best();

  const std::size_t colon = name.find(':');
  for (const Entry& entry : registry) {
    if (name == entry.name) return ExecutionSpace(entry.make(std::nullopt));
    if (name.substr(0, colon) != entry.name || entry.number.empty()) continue;

    int number = 0;
    const char* end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data() + colon + 1, end, number);
    if (parsed.ec != std::errc{} || parsed.ptr != end || number < entry.least ||
        number > entry.most) {
      fail("select_space: in \"", name, "\"", origin, ", the ", entry.number,
           " must be a whole number from ", entry.least, " to ", entry.most);
    }
    return ExecutionSpace(entry.make(number));
  }
  fail("select_space: unknown backend \"", name, "\"", origin, "; use ", known_names());
}

}  // namespace

ExecutionSpace select_space() {
  const std::string name = detail::setting("YOKE_BACKEND");
  return name.empty() ? select_best() : select(name, " (from YOKE_BACKEND)");
}

ExecutionSpace select_space(std::string_view name) { return select(name, ""); }

ExecutionSpace simulate_gpu(const SimOptions& options) {
  return ExecutionSpace(detail::sim::make_backend(options));
}

ExecutionSpace adopt_stream(CUstream_st* stream) {
  return ExecutionSpace(detail::cuda::adopt(stream));
}

CUstream_st* cuda_stream(const ExecutionSpace& exec) {
  if (exec.kind() != BackendKind::cuda) fail("cuda_stream: ", exec.name(), " is not a cuda space");
  return detail::cuda::stream_of(exec.backend());
}

}  // namespace yoke
