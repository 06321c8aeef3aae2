// Global, static and thread-local arrays are destroyed after main, in silence.

#include <thread>

#include "yoke/yoke.hpp"

namespace {

yoke::Array<float> assigned_later;  // Built before CUDA starts, so destroyed after it has ended.
const yoke::ExecutionSpace exec = yoke::select_space();
yoke::Array<float> global(exec, {1000}, "global");

float touch_locals() {
  static yoke::Array<float> pinned(exec, {1000}, "static", yoke::MemorySpace::pinned);
  thread_local yoke::Array<float> local(exec, {1000}, "thread-local");
  yoke::add(exec, global, pinned, local);
  return yoke::sum(exec, local);
}

}  // namespace

int main() {
  assigned_later = yoke::Array<float>(exec.new_queue(), {1000});
  yoke::fill(exec, 1, global);
  std::thread(touch_locals).join();
  return touch_locals() == 1000 ? 0 : 1;
}
