#include "access_reports.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "yoke/core/message.hpp"

namespace yoke::detail::cuda {
namespace {

/// A program that numbers its labels would else use ever more memory. The rest share the last.
constexpr std::size_t most_reports = 4096;

struct Reports {
  ForkSafe<std::recursive_mutex> mutex;  ///< A failed allocation looks for a report.
  AccessReport* memory = nullptr;
  std::map<std::string, AccessReport*, std::less<>> by_label;
};

Reports& reports() {
  return once([] { return Reports(); });
}

}  // namespace

AccessReport* report_for(const char* label, Pool& pinned) {
  auto& [mutex, memory, by_label] = reports();
  const std::lock_guard lock(mutex);
  if (memory == nullptr) {
    memory = static_cast<AccessReport*>(pinned.acquire(most_reports * sizeof(AccessReport), 0));
    if (memory == nullptr) fail(label, ": out of pinned memory for a checked kernel's report");
    std::fill_n(memory, most_reports, AccessReport{});
  }
  if (const auto found = by_label.find(label); found != by_label.end()) return found->second;
  const std::size_t count = by_label.size();
  return by_label
      .emplace(count + 1 < most_reports ? label : "(one of too many labels)", memory + count)
      .first->second;
}

std::string reported_access() {
  const std::lock_guard lock(reports().mutex);
  for (const auto& [label, report] : reports().by_label) {
    if (std::atomic_ref(report->state) == AccessReport::written)
      return describe_access(label.c_str(), report->access);
  }
  return {};
}

}  // namespace yoke::detail::cuda
