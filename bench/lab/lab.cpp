#include "lab.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/reference.hpp"
#include "common/results.hpp"
#include "room.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

/// 512 MiB is ten times a GPU's cache, and twice the largest that a CPU has.
constexpr Index most_room = Index{1} << 27;

/// An experiment holds up to three arrays, and their copies on the host or in a pool.
constexpr std::size_t arrays_at_once = 12;

/// What a pass over the largest array, and the largest product, may cost the CPU.
constexpr double pass_seconds = 0.02;
constexpr double product_seconds = 0.2;

Index power_of_two_below(double amount) {
  return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max(amount, 1.0))));
}

Index room_for(const std::optional<ExecutionSpace>& gpu) {
  std::size_t bytes = available_memory();
  if (gpu && gpu->kind() == BackendKind::cuda) {
    bytes = std::min(bytes, gpu_of({*gpu}).value().memory_bytes);
  }
  const std::size_t floats = bytes / arrays_at_once / sizeof(float);
  return std::clamp(power_of_two_below(static_cast<double>(floats)), Lab::least_floats, most_room);
}

}  // namespace

const std::vector<Operation>& lab_operations() {
  static const std::vector<Operation> catalogue = arithmetic_operations();
  return catalogue;
}

Case built_in_case(std::string_view name, Type type, Index side) {
  return select_cases(lab_operations(), {{std::string(name)}, std::to_string(side), type},
                      &DefaultSides::without_gpu)
      .front();
}

Lab::Lab(const ExecutionSpace& cpu, const std::optional<ExecutionSpace>& gpu,
         std::optional<Index> most_floats, std::function<void(const std::string&)> announce)
    : spaces_{cpu},
      announce_(std::move(announce)),
      room_(room_for(gpu)),
      cpu_ceilings_(measure_ceilings(cpu, 2 * room_ * sizeof(float))) {
  if (gpu) spaces_.push_back(*gpu);
  double cap = cpu_ceilings_.bytes_per_second * pass_seconds / sizeof(float);
  if (gpu && gpu->kind() == BackendKind::sim)
    cap = 1 << 16;  // It is slow, and only there to check.
  cap_ = std::max(power_of_two_below(most_floats ? static_cast<double>(*most_floats) : cap),
                  least_floats);
}

Index Lab::product_side(Index most) const {
  const double affordable = std::cbrt(cpu_ceilings_.double_flops * product_seconds / 2);
  return side<double>(std::clamp(power_of_two_below(affordable), Index{64}, most));
}

Ceilings Lab::ceilings(const ExecutionSpace& exec) {
  // On as much data as an operation has, so that a large cache helps both alike.
  const Ceilings now = measure_ceilings(exec, floats() * sizeof(float));
  const Ceilings other =
      exec == cpu() ? cpu_ceilings_ : measure_ceilings(exec, 2 * room_ * sizeof(float));
  const Ceilings highest{std::max(now.bytes_per_second, other.bytes_per_second),
                         std::max(now.float_flops, other.float_flops),
                         std::max(now.double_flops, other.double_flops)};
  if (exec == cpu()) cpu_ceilings_ = highest;
  return highest;
}

Outputs Lab::expected(const Binder& bind, double flops) const {
  constexpr double most_serial_flops = 1e7;
  return reference_for(bind, flops <= most_serial_flops, cpu().threads()).outputs;
}

Row& Lab::add(const ExecutionSpace& exec, const Point& point, Timing timing, double bytes,
              double flops, std::optional<bool> same_bits) {
  Row& row = rows_.emplace_back();
  row.experiment = experiment_;
  row.op = point.op;
  row.type = to_string(point.type);
  row.shape = point.shape;
  row.variant = point.variant;
  row.parameter = point.parameter;
  row.backend = to_string(exec.kind());
  row.threads = exec.threads();
  row.memory = to_string(exec.memory_space());
  row.set_time(timing.seconds, timing.spread, bytes, flops);
  row.same_bits = same_bits;
  announce_(detail::join(point.op, " ", shape_text(point.shape), " on ", exec.name()));
  return row;
}

Row& Lab::run(const ExecutionSpace& exec, const Point& point, const Binder& bind,
              const Outputs& expected, bool with_transfers) {
  Stage stage(exec, MemorySpace::device);
  const Work work = bind(stage);
  const bool right = stage.run_once(work.run) == expected;
  Row& row =
      add(exec, point, measure(exec, work.run, seconds_per_row()), work.bytes, work.flops, right);
  if (with_transfers && is_gpu(exec)) {
    row.seconds_with_transfers =
        measure(exec, stage.with_transfers(work.run), seconds_per_row()).seconds;
  }
  return row;
}

void Lab::run_case(const Case& what, const std::vector<ExecutionSpace>& spaces,
                   bool with_transfers) {
  const Binder bind = [&](Stage& stage) { return what.bind(stage); };
  double steps = 1;
  for (const Index extent : what.shape) steps *= static_cast<double>(extent);
  const Outputs outputs = expected(bind, 2 * steps);
  for (const ExecutionSpace& exec : spaces) {
    run(exec, {std::string(what.operation->name), what.type, what.shape}, bind, outputs,
        with_transfers);
  }
}

std::vector<Row> Lab::conduct(const std::string& name, void (*experiment)(Lab&)) {
  experiment_ = name;
  for (bool done = false; !done;) {
    rows_.clear();
    try {
      experiment(*this);
      done = true;
    } catch (const OutOfMemory&) {  // Another program may hold most of the GPU.
      if (room_ <= least_floats) throw;
      room_ /= 2;
    }
    for (const ExecutionSpace& exec : spaces_) exec.release_cached_memory();
  }
  return std::move(rows_);
}

}  // namespace yoke::bench
