#pragma once

// The rows of all files, sorted by the processor that they ran on, and the steps from rows to
// figures that the sections share.

#include <functional>
#include <map>
#include <string_view>

#include "common/lab_names.hpp"
#include "common/run.hpp"
#include "figure.hpp"
#include "words.hpp"

namespace yoke::bench {

using Rows = std::vector<const Row*>;
using Measure = std::function<double(const Row&)>;

/// Anything smaller counts as 0, so that no ratio overflows.
inline constexpr double least_shown = 1e-30;

/// One backend of one run.
struct Processor {
  const Run* run;
  std::string backend;
  std::string name;  ///< "GPU", or among several runs "GPU of node7".
  std::size_t colour;
  Rows rows;

  bool is_gpu() const { return backend == "cuda" || backend == "sim"; }

  /// An empty `op` or `variant` stands for any.
  Rows select(std::string_view experiment, std::string_view op,
              std::string_view variant = {}) const;

  /// The first such row, or null.
  const Row* find(std::string_view experiment, std::string_view op, std::string_view variant) const;
};

/// The runs must outlive it.
class Survey {
 public:
  explicit Survey(const std::vector<Run>& runs);

  const std::vector<Processor>& processors() const { return processors_; }

  /// The CPUs to hold a GPU against: its own machine's, and those of runs that have no GPU.
  std::vector<const Processor*> rivals_of(const Processor& gpu) const;

 private:
  std::vector<Processor> processors_;
};

/// A row's `parameter`, its `shape`'s first number, and so on. What a row lacks is NaN.
double parameter_of(const Row& row);
double side_of(const Row& row);
double gbytes_of(const Row& row);
double gflops_of(const Row& row);

/// In order of x, without the points that the figure's axes cannot show.
std::vector<Mark> marks_of(const Figure& figure, const Rows& rows, const Measure& x,
                           const Measure& y);

/// Adds the series, unless it has no marks.
void add_series(Figure& figure, Series series);

/// Gives each variant of these rows a category, and each processor a series.
void add_variants(Figure& figure, const Survey& survey,
                  const std::function<Rows(const Processor&)>& select, const Measure& y);

/// Numbers a figure's categories in the order that they first appear.
class Categories {
 public:
  explicit Categories(Figure& figure) : names_(figure.categories) {}
  double number(const std::string& name);

 private:
  std::vector<std::string>& names_;
  std::map<std::string, double> numbers_;
};

}  // namespace yoke::bench
