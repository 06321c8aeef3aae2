#include "profile.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "yoke/core/fork.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/region.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/core/table.hpp"

namespace yoke::detail {
namespace {

using Key = std::tuple<std::string, std::string, bool>;  // A name, a space, and whether a region's.

// NOLINTBEGIN(misc-no-recursion): rows nest as deep as the program's regions.

/// The totals of a label or a region on one space.
struct Row {
  Index calls = 0;
  std::size_t bytes = 0;
  double seconds = 0;
  KernelFacts facts;
  std::map<Key, std::unique_ptr<Row>> rows;

  Row& inner(const std::string& name, const Backend& backend, bool is_region) {
    std::unique_ptr<Row>& row = rows[{name, backend.name(), is_region}];
    if (row == nullptr) row = std::make_unique<Row>();
    return *row;
  }

  /// Gives each region the totals of its rows.
  void sum_up() {
    for (const auto& [key, row] : rows) {
      row->sum_up();
      calls += row->calls;
      bytes += row->bytes;
      seconds += row->seconds;
      facts.add(row->facts);
    }
  }
};

class Profile {
 public:
  static Profile& instance() {
    return once([] { return Profile(); });
  }

  void add(const Backend& backend, const char* label, std::size_t bytes, const KernelFacts& facts,
           std::shared_ptr<Marker> start, std::shared_ptr<Marker> end) {
    const std::lock_guard lock(mutex_);
    // Exit handlers run in reverse. One per backend, set after that backend has started, reads the
    // last times while its runtime is still alive.
    if (kinds_.empty()) std::atexit([] { instance().print(); });
    if (kinds_.insert(backend.kind()).second) std::atexit([] { instance().settle_all(); });

    Row& totals = row_of(Region::innermost(), backend).inner(label, backend, false);
    ++totals.calls;
    totals.bytes += bytes;
    totals.facts.add(facts);
    pending_.push_back({&totals, std::move(start), std::move(end)});
    while (!pending_.empty() && pending_.front().end->passed()) settle_first();
  }

 private:
  Row& row_of(const Region* region, const Backend& backend) {
    if (region == nullptr) return all_;
    return row_of(region->outer(), backend).inner(region->name(), backend, true);
  }

  struct Pending {
    Row* totals;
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
    all_.sum_up();
    const KernelFacts& facts = all_.facts;
    Table table;
    table.add_group("yoke profile", {"label", "space"}, Table::Align::left);
    table.add_group("", {"calls", "time", "per call"}, Table::Align::right);
    table.add_group("", {"bytes", "per call"}, Table::Align::right);
    if (facts.registers > 0) {
      table.add_group("GPU thread", {"registers", "local bytes"}, Table::Align::right);
    }
    if (facts.points > 0) table.add_group("", {"SIMD"}, Table::Align::right);
    add_rows(table, all_, "");
    std::fputs(table.text().c_str(), stderr);
  }

  /// The longest comes first, and a region's rows follow it.
  void add_rows(Table& table, const Row& outer, const std::string& indent) const {
    std::vector<std::pair<Key, const Row*>> rows;
    rows.reserve(outer.rows.size());
    for (const auto& [key, row] : outer.rows) rows.emplace_back(key, row.get());
    std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
      return a.second->seconds > b.second->seconds;
    });
    for (const auto& [key, row] : rows) {
      const auto& [name, space, is_region] = key;
      std::vector<std::string> cells{indent + name,
                                     space,
                                     std::to_string(row->calls),
                                     seconds_text(row->seconds),
                                     seconds_text(row->seconds / static_cast<double>(row->calls)),
                                     row->bytes > 0 ? bytes_text(row->bytes) : "",
                                     row->bytes > 0 ? bytes_text(row->bytes / row->calls) : ""};
      const KernelFacts facts = is_region ? KernelFacts{} : row->facts;
      if (all_.facts.registers > 0) {
        cells.push_back(facts.registers > 0 ? std::to_string(facts.registers) : "");
        cells.push_back(facts.registers > 0 ? std::to_string(facts.local_bytes) : "");
      }
      if (all_.facts.points > 0) {
        const auto points = static_cast<double>(facts.points);
        cells.push_back(points > 0 ? percent_text(static_cast<double>(facts.simd_points) / points)
                                   : "");
      }
      table.add_row(std::move(cells));
      add_rows(table, *row, indent + "  ");
    }
  }

  ForkSafe<> mutex_;
  std::set<BackendKind> kinds_;
  Row all_;
  std::deque<Pending> pending_;
};

// NOLINTEND(misc-no-recursion)

}  // namespace

bool profiling() {
  return once([] { return is_switched_on("YOKE_PROFILE"); });
}

void add_to_profile(const Backend& backend, const char* label, std::size_t bytes,
                    const KernelFacts& facts, std::shared_ptr<Marker> start,
                    std::shared_ptr<Marker> end) {
  Profile::instance().add(backend, label, bytes, facts, std::move(start), std::move(end));
}

}  // namespace yoke::detail
