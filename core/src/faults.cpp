#include "yoke/core/faults.hpp"

#include <atomic>
#include <mutex>
#include <set>

#include "yoke/core/error.hpp"
#include "yoke/core/fork.hpp"

namespace yoke::detail {
namespace {

bool claim(FaultReport& report, unsigned expected) {
  const std::atomic_ref state(report.state);
  return state == expected && state.compare_exchange_strong(expected, FaultReport::claimed);
}

}  // namespace

void raise_on_host(FaultReport* report, const Fault& fault) {
  if (report == nullptr) throw Error(fault.describe(fault));
  if (!claim(*report, FaultReport::empty)) return;
  report->fault = fault;
  std::atomic_ref(report->state) = FaultReport::written;
}

void throw_reported(FaultReport& report) {
  if (!claim(report, FaultReport::written)) return;
  const Fault fault = report.fault;
  std::atomic_ref(report.state) = FaultReport::empty;
  throw Error(fault.describe(fault));
}

const char* lasting_label(std::string_view label) {
  // A program that numbers its labels would else use ever more memory.
  constexpr std::size_t most_labels = 4096;
  struct Labels {
    ForkSafe<> mutex;
    std::set<std::string, std::less<>> texts;
  };
  auto& [mutex, texts] = once([] { return Labels(); });
  const std::lock_guard lock(mutex);
  if (const auto found = texts.find(label); found != texts.end()) return found->c_str();
  return texts.size() < most_labels ? texts.emplace(label).first->c_str() : "";
}

}  // namespace yoke::detail
