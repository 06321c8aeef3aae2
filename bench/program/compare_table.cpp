#include "compare_table.hpp"

#include <algorithm>
#include <limits>
#include <ostream>

#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {
namespace {

using detail::join;
using detail::number_text;
using detail::percent_text;
using detail::seconds_text;
using detail::Table;
using Align = Table::Align;

double share_of_ceiling(const Result& result, const Ceilings& ceilings) {
  if (!result.what.operation->family->counts_flops) {
    return result.bytes / result.timing.seconds / ceilings.bytes_per_second;
  }
  return result.flops / result.timing.seconds /
         (result.what.type == Type::f32 ? ceilings.float_flops : ceilings.double_flops);
}

/// The space whose speed-up is shown: the first GPU, or else the last space.
std::size_t subject_of(const std::vector<ExecutionSpace>& spaces) {
  for (std::size_t i = 0; i < spaces.size(); ++i) {
    if (spaces[i].kind() == BackendKind::cuda) return i;
  }
  return spaces.size() - 1;
}

std::string bits_text(const ComparedCase& compared, const std::vector<ExecutionSpace>& spaces) {
  std::string differing;
  for (std::size_t i = 0; i < spaces.size(); ++i) {
    if (compared.results[i].same_bits == false) {
      differing += join(differing.empty() ? "" : ", ", spaces[i].name());
    }
  }
  return differing.empty() ? "same as " + compared.reference
                           : join("MISMATCH: ", differing, " against ", compared.reference);
}

void print_ceilings(std::ostream& out, const ExecutionSpace& exec, const Ceilings& ceilings) {
  const CpuInfo cpu = cpu_info();
  out << exec.name() << ": ";
  if (exec.kind() == BackendKind::cuda) {
    out << gpu_of({exec}).value().name;
  } else if (exec.kind() == BackendKind::sim) {
    out << "a pretend GPU on one thread of " << cpu.name;
  } else {
    out << cpu.name << ", "
        << (exec.kind() == BackendKind::cpu ? cpu.instruction_set : "plain loops on one thread");
  }
  out << "\n  measured ceilings: " << number_text(ceilings.bytes_per_second / 1e9)
      << " GB/s from memory, " << number_text(ceilings.float_flops / 1e9) << " GFLOP/s f32, "
      << number_text(ceilings.double_flops / 1e9) << " GFLOP/s f64\n";
}

}  // namespace

void print_comparison(std::ostream& out, const std::vector<ExecutionSpace>& spaces,
                      const std::vector<Ceilings>& ceilings,
                      const std::vector<ComparedCase>& cases) {
  const std::size_t subject = subject_of(spaces);
  const bool shows_speedup = spaces.size() > 1;
  const bool shows_transfers = shows_speedup && spaces[subject].kind() == BackendKind::cuda;

  Table table;
  table.add_group("", {"op", "type", "shape"}, Align::left);
  for (std::size_t i = 0; i < spaces.size(); ++i) {
    print_ceilings(out, spaces[i], ceilings[i]);
    table.add_group(spaces[i].name(), {"time", "rate", "ceiling"}, Align::right);
  }
  if (shows_transfers) {
    table.add_group(spaces[subject].name() + " speed-up", {"alone", "with transfers"},
                    Align::right);
  } else if (shows_speedup) {
    table.add_group(spaces[subject].name(), {"speed-up"}, Align::right);
  }
  table.add_group("", {"bits"}, Align::left);

  bool beyond_ceiling = false;
  for (const ComparedCase& compared : cases) {
    const Result& mine = compared.results[subject];
    std::vector<std::string> row{std::string(mine.what.operation->name), to_string(mine.what.type),
                                 shape_text(mine.what.shape)};
    double best_other = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < spaces.size(); ++i) {
      const Result& result = compared.results[i];
      const double share = share_of_ceiling(result, ceilings[i]);
      row.insert(row.end(),
                 {seconds_text(result.timing.seconds), result.rate_text(), percent_text(share)});
      beyond_ceiling = beyond_ceiling || share > 1.05;
      if (i != subject) best_other = std::min(best_other, result.timing.seconds);
    }
    if (shows_speedup) row.push_back(number_text(best_other / mine.timing.seconds) + "x");
    if (shows_transfers) {
      row.push_back(number_text(best_other / mine.seconds_with_transfers.value()) + "x");
    }
    row.push_back(bits_text(compared, spaces));
    table.add_row(std::move(row));
  }

  out << '\n';
  out << table.text();
  out << "\nTimes are medians on random data.";
  if (spaces.size() > 2) out << " The speed-up is over the fastest other backend.";
  if (shows_transfers) {
    out << (cases.front().results[subject].memory == MemorySpace::unified
                ? " With transfers, the host writes the inputs and reads the result in unified memory."
                : " With transfers, the inputs come from pageable memory and the result goes back.");
  }
  if (beyond_ceiling) out << " Data that stays in a cache can beat the ceiling.";
  out << '\n';
}

}  // namespace yoke::bench
