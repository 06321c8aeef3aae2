#include "profile.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "yoke/core/fork.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/core/table.hpp"

namespace yoke::detail {
namespace {

class Profile {
 public:
  static Profile& instance() {
    return once([] { return Profile(); });
  }

  void add(const Backend& backend, const char* label, std::size_t bytes,
           std::shared_ptr<Marker> start, std::shared_ptr<Marker> end) {
    const std::lock_guard lock(mutex_);
    // Exit handlers run in reverse. One per backend, set after that backend has started, reads the
    // last times while its runtime is still alive.
    if (kinds_.empty()) std::atexit([] { instance().print(); });
    if (kinds_.insert(backend.kind()).second) std::atexit([] { instance().settle_all(); });

    Totals& totals = totals_[{label, backend.name()}];
    ++totals.calls;
    totals.bytes += bytes;
    pending_.push_back({&totals, std::move(start), std::move(end)});
    while (!pending_.empty() && pending_.front().end->passed()) settle_first();
  }

 private:
  struct Totals {
    Index calls = 0;
    std::size_t bytes = 0;
    double seconds = 0;
  };

  struct Pending {
    Totals* totals;
    std::shared_ptr<Marker> start;
    std::shared_ptr<Marker> end;
  };

  void settle_first() {
    const Pending call = std::move(pending_.front());
    pending_.pop_front();
    try {
      call.end->wait();
      call.totals->seconds += call.end->seconds_since(*call.start);
    } catch (const Error&) {
      // Work that failed has no time.
    }
  }

  void settle_all() {
    const std::lock_guard lock(mutex_);
    while (!pending_.empty()) settle_first();
  }

  void print() {
    const std::lock_guard lock(mutex_);
    std::vector<std::pair<Key, Totals>> rows(totals_.begin(), totals_.end());
    std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
      return a.second.seconds > b.second.seconds;
    });
    Table table;
    table.add_group("yoke profile", {"label", "space"}, Table::Align::left);
    table.add_group("", {"calls", "time", "per call"}, Table::Align::right);
    table.add_group("", {"bytes", "per call"}, Table::Align::right);
    for (const auto& [key, totals] : rows) {
      const auto [calls, bytes, seconds] = totals;
      table.add_row({key.first, key.second, std::to_string(calls), seconds_text(seconds),
                     seconds_text(seconds / static_cast<double>(calls)),
                     bytes > 0 ? bytes_text(bytes) : "",
                     bytes > 0 ? bytes_text(bytes / calls) : ""});
    }
    std::fputs(table.text().c_str(), stderr);
  }

  using Key = std::pair<std::string, std::string>;  // The label and the space.

  ForkSafe<> mutex_;
  std::set<BackendKind> kinds_;
  std::map<Key, Totals> totals_;
  std::deque<Pending> pending_;
};

}  // namespace

bool profiling() {
  return once([] { return is_switched_on("YOKE_PROFILE"); });
}

void add_to_profile(const Backend& backend, const char* label, std::size_t bytes,
                    std::shared_ptr<Marker> start, std::shared_ptr<Marker> end) {
  Profile::instance().add(backend, label, bytes, std::move(start), std::move(end));
}

}  // namespace yoke::detail
