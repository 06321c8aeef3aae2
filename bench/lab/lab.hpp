#pragma once

// What an experiment is given: the processors, sizes that fit them, and a place for its rows.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/ceilings.hpp"
#include "common/lab_names.hpp"
#include "common/operations.hpp"
#include "common/run.hpp"
#include "common/timing.hpp"

namespace yoke::bench {

/// What sets one row apart within its experiment.
struct Point {
  std::string op;
  Type type;
  Shape shape;
  std::string variant = {};  // NOLINT(readability-redundant-member-init): g++ else warns.
  std::optional<double> parameter = std::nullopt;
};

using Binder = std::function<Work(Stage&)>;

class Lab {
 public:
  /// Measures the CPU, to size the experiments. `most_floats` caps the length of their arrays.
  /// `announce` is told of each row as it is made.
  Lab(const ExecutionSpace& cpu, const std::optional<ExecutionSpace>& gpu,
      std::optional<Index> most_floats, std::function<void(const std::string&)> announce);

  /// The least cap on arrays at which every experiment still makes sense.
  static constexpr Index least_floats = 1 << 12;

  const ExecutionSpace& cpu() const { return spaces_.front(); }
  const ExecutionSpace* gpu() const { return spaces_.size() > 1 ? &spaces_.back() : nullptr; }

  /// The CPU, and then the GPU if there is one.
  const std::vector<ExecutionSpace>& spaces() const { return spaces_; }

  /// The floats of the largest array: a power of two, far beyond the caches where the machine
  /// allows.
  Index floats() const { return std::min(room_, cap_); }

  /// The largest power of two, up to `most`, for the side of a square matrix of `T`.
  template <class T>
  Index side(Index most) const {
    while (most * most * Index{sizeof(T)} > floats() * Index{sizeof(float)}) most /= 2;
    return most;
  }

  /// The same for a DGEMM, which the CPU must also finish in a small part of a second.
  Index product_side(Index most) const;

  /// Probes them anew, and returns the highest that any probe has found.
  Ceilings ceilings(const ExecutionSpace& exec);

  /// The outputs of one run on `serial`, or if that would be slow, on other threads than `cpu()`'s.
  Outputs expected(const Binder& bind, double flops) const;

  /// Times work, and checks its outputs. The row lasts until the next one is made.
  Row& run(const ExecutionSpace& exec, const Point& point, const Binder& bind,
           const Outputs& expected, bool with_transfers = false);

  /// Runs a built-in operation on each of `spaces`.
  void run_case(const Case& what, const std::vector<ExecutionSpace>& spaces, bool with_transfers);

  /// Records what an experiment has timed and checked itself.
  Row& add(const ExecutionSpace& exec, const Point& point, Timing timing, double bytes,
           double flops, std::optional<bool> same_bits);

  /// The rows of one experiment. When memory runs out, it starts again with smaller arrays.
  std::vector<Row> conduct(const std::string& name, void (*experiment)(Lab&));

  /// Long enough for a steady median, and short enough for some hundreds of rows. A run with a low
  /// cap on its arrays is meant to be quick.
  double seconds_per_row() const { return floats() < (1 << 22) ? 0.01 : 0.08; }

 private:
  std::vector<ExecutionSpace> spaces_;
  std::function<void(const std::string&)> announce_;
  Index room_;
  Index cap_;
  Ceilings cpu_ceilings_;
  std::string experiment_;
  std::vector<Row> rows_;
};

/// One case of a built-in operation, with every side equal.
Case built_in_case(std::string_view name, Type type, Index side);

/// The built-in operations, for as long as the program runs.
const std::vector<Operation>& lab_operations();

void size_experiment(Lab& lab);
void threads_experiment(Lab& lab);
void launch_experiment(Lab& lab);
void coalescing_experiment(Lab& lab);
void divergence_experiment(Lab& lab);
void memory_experiment(Lab& lab);
void matmul_experiment(Lab& lab);
void roofline_experiment(Lab& lab);

}  // namespace yoke::bench
