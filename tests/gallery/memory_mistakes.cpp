// Missing copies, missing fences and arrays that die too soon.

#include "gallery.hpp"

namespace gallery {
namespace {

bool missing_download(Exec exec, bool wrong) {
  Array<float> pressure(exec, {100}, "pressure");
  yoke::fill(exec, 2, pressure);
  exec.fence();
  if (wrong) return pressure.view()(10) == 2;
  std::vector<float> values(100);
  yoke::copy(exec, pressure, yoke::view(values));
  return values[10] == 2;
}

bool raw_pointer(Exec exec, bool wrong) {
  Array<double> density(exec, {100}, "density", wrong ? MemorySpace::device : MemorySpace::pinned);
  double* cells = density.data();
  cells[3] = 7;
  return yoke::sum(exec, density) == 7;
}

bool missing_upload(Exec exec, bool wrong) {
  std::vector<float> weights(100, 1);
  Array<float> stored(exec, {100});
  yoke::copy(exec, yoke::view(weights), stored);
  const auto w = wrong ? yoke::view(weights) : stored.view();
  return yoke::parallel_reduce(exec, "weigh", 100, yoke::Sum<float>{},
                               YOKE_KERNEL((Index i) { return w(i); })) == 100;
}

bool read_before_fence(Exec exec, bool wrong) {
  Array<float> field(exec, {100}, "field", MemorySpace::unified);
  const auto u = field.view();
  yoke::parallel_for(exec, "step", 100, YOKE_KERNEL((Index i) { u(i) = 3; }));
  if (!wrong) exec.fence();
  return u(99) == 3;
}

bool write_before_fence(Exec exec, bool wrong) {
  Array<float> staged(exec, {100}, "staged", MemorySpace::pinned);
  Array<float> unrelated(exec, {100}, "unrelated", MemorySpace::pinned);
  Array<float> target(exec, {100});
  staged.data()[0] = 1;
  yoke::copy(exec, staged, target);
  unrelated.data()[0] = 1;
  if (!wrong) exec.fence();
  staged.data()[0] = 2;
  return yoke::sum(exec, target) == 1;
}

bool fence_on_other_queue(Exec exec, bool wrong) {
  const yoke::ExecutionSpace other = exec.new_queue();
  Array<float, 0> total(exec, {}, "total", MemorySpace::pinned);
  yoke::fill(other, 4, total);
  (wrong ? exec : other).fence();
  return total.view()() == 4;
}

bool cpu_before_fence(Exec exec, bool wrong) {
  Array<float> shared(exec, {1'000'000}, "shared", MemorySpace::pinned);
  yoke::fill(exec, 1, shared);
  const yoke::ExecutionSpace cpu = yoke::select_space("cpu:3");
  if (!wrong) cpu.wait_for(exec);
  return yoke::sum(cpu, shared) == 1'000'000;
}

bool missing_wait(Exec exec, bool wrong) {
  const yoke::ExecutionSpace other = exec.new_queue();
  Array<float> x(exec, {100});
  yoke::fill(exec, 1, x);
  if (!wrong) other.wait_for(exec);
  return yoke::sum(other, x) == 100;
}

bool dangling_view(Exec exec, bool wrong) {
  Array<float> temporary(exec, {100}, "temporary");
  const auto t = temporary.view();
  if (wrong) temporary = {};
  return yoke::parallel_reduce(exec, "late", 100, yoke::Sum<float>{},
                               YOKE_KERNEL((Index i) { return t(i); })) == 0;
}

bool dangling_operand(Exec exec, bool wrong) {
  Array<float> temporary(exec, {100});
  const auto t = temporary.view();
  if (wrong) temporary = {};
  return yoke::sum(exec, t) == 0;
}

bool dangling_host_view(Exec exec, bool wrong) {
  Array<float> results(exec, {100}, "results", MemorySpace::pinned);
  const auto r = results.view();
  if (wrong) results = {};
  return r(0) == 0;
}

bool missing_used_on(Exec exec, bool wrong) {
  const yoke::ExecutionSpace other = exec.new_queue();
  Array<float, 0> total(other, {});
  {
    const Array<float> borrowed(exec, {100}, "borrowed");
    if (!wrong) borrowed.used_on(other);
    other.wait_for(exec);
    yoke::sum(other, borrowed, total);
  }
  exec.fence();
  return yoke::sum(other, total) == 0;
}

bool overrun(Exec exec, bool wrong) {
  Array<float> cells(exec, {1024}, "cells");
  const auto c = cells.view();
  yoke::parallel_for(exec, "mark", wrong ? 1025 : 1024, YOKE_KERNEL((Index i) { c(i) = 1; }));
  return yoke::sum(exec, cells) == 1024;
}

bool uninitialised(Exec exec, bool wrong) {
  Array<float> x(yoke::uninitialized, exec, {100});
  if (!wrong) yoke::fill(exec, 0, x);
  return yoke::sum(exec, x) == 0;
}

}  // namespace

Programs memory_mistakes() {
  return {{"missing-download", missing_download},
          {"raw-pointer", raw_pointer},
          {"missing-upload", missing_upload},
          {"read-before-fence", read_before_fence},
          {"write-before-fence", write_before_fence},
          {"fence-on-other-queue", fence_on_other_queue},
          {"cpu-before-fence", cpu_before_fence},
          {"missing-wait", missing_wait},
          {"dangling-view", dangling_view},
          {"dangling-operand", dangling_operand},
          {"dangling-host-view", dangling_host_view},
          {"missing-used-on", missing_used_on},
          {"overrun", overrun},
          {"uninitialised", uninitialised}};
}

}  // namespace gallery
