#include "threads.hpp"

#include <omp.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

namespace yoke::bench {
namespace {

int running_threads() {
  int running = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string status;  // "number (name) state ..."
    std::getline(std::ifstream(task.path() / "stat"), status);
    const std::size_t name_end = status.rfind(')');
    if (name_end != std::string::npos && status.compare(name_end, 3, ") R") == 0) ++running;
  }
  return running;
}

}  // namespace

void wait_for_idle_threads() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (running_threads() > 1 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(2ms);
  }
}

KeptThreadCount::KeptThreadCount() : threads_(omp_get_max_threads()) {}
KeptThreadCount::~KeptThreadCount() { omp_set_num_threads(threads_); }

}  // namespace yoke::bench
