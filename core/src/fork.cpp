#include "yoke/core/fork.hpp"

#include <pthread.h>

#include <thread>

namespace yoke::detail {
namespace {

std::atomic<int> holders{0};
std::atomic<int> waiting_forks{0};
thread_local constinit int holds = 0;

void before_fork() {
  ++waiting_forks;
  // A thread that forks under a lock cannot wait for those who want that lock.
  while (holds == 0 && holders > 0) std::this_thread::yield();
}

void in_child() {
  waiting_forks = 0;
  holders = holds > 0 ? 1 : 0;
}

[[maybe_unused]] const int handlers =
    pthread_atfork(before_fork, [] { --waiting_forks; }, in_child);

}  // namespace

void hold_forks() {
  if (holds++ > 0) return;
  for (++holders; waiting_forks > 0; ++holders) {
    --holders;
    while (waiting_forks > 0) std::this_thread::yield();
  }
}

void release_forks() {
  if (--holds == 0) --holders;
}

}  // namespace yoke::detail
