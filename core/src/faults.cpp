#include "yoke/core/faults.hpp"

#include <atomic>
#include <mutex>
#include <set>

#include "yoke/core/assert.hpp"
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

void report_assertion(FaultReport& report, const char* label, const char* text) {
  if (!claim(report, FaultReport::empty)) return;
  report.fault = {nullptr, lasting_label(label), {}};
  report.assertion[std::string_view(text).copy(report.assertion, sizeof(report.assertion) - 1)] = 0;
  std::atomic_ref(report.state) = FaultReport::written;
}

void throw_reported(FaultReport& report) {
  if (!claim(report, FaultReport::written)) return;
  const Fault& fault = report.fault;
  const std::string message = fault.describe != nullptr
                                  ? fault.describe(fault)
                                  : describe_assertion(fault.label, report.assertion);
  std::atomic_ref(report.state) = FaultReport::empty;
  throw Error(message);
}

const char* lasting_label(std::string_view label) {
  // A program that numbers its labels would else use ever more memory.
  constexpr std::size_t most_labels = 4096;
  struct Labels {
    ForkSafe<> mutex;
    std::set<std::string, std::less<>> texts;
  };
  // Each launch on a GPU asks, mostly for a literal that this thread has brought before.
  thread_local constinit const char* recent[64] = {};
  const char*& seen = recent[reinterpret_cast<std::uintptr_t>(label.data()) % std::size(recent)];
  if (seen != nullptr && label == seen) return seen;

  auto& [mutex, texts] = once([] { return Labels(); });
  const std::lock_guard lock(mutex);
  auto found = texts.find(label);
  if (found == texts.end() && texts.size() == most_labels) return "";
  if (found == texts.end()) found = texts.emplace(label).first;
  return seen = found->c_str();
}

}  // namespace yoke::detail
