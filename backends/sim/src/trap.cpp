// Turns a page fault in sim's memory, or in one of its kernels, into a message.
//
// The faults come from the program's own accesses, and never from inside sim's bookkeeping. So the
// handler may lock and allocate, unlike one for a signal that can come at any time.

#include "trap.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "launch.hpp"
#include "memory.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::sim {
namespace {

struct sigaction replaced;

std::string name_of(const Block& block) {
  return block.label.empty() ? "an array with no label" : join("array \"", block.label, "\"");
}

/// Such as `byte 40 of array "x"`.
std::string place_in(const Block& block, const std::byte* address) {
  return join("byte ", address - block.data, " of ", name_of(block));
}

void judge_host(const Block& block, const std::byte* address) {
  const std::string touched = "the host touched " + place_in(block, address);
  if (block.location.space == MemorySpace::device) {
    stop(
        touched +
        ", which is in device memory. Copy it to host memory with yoke::copy, or make it a unified Array");
  }
  if (!block.holds(address)) stop(touched + ", which is out of bounds");
  if (!block.owned) {
    stop(touched + " after it was freed. Keep the Array alive while its views are in use");
  }
  if (block.queued_uses > 0) {
    stop(join("missing fence: ", touched, ", in ", to_string(block.location.space),
              " memory, while the queued \"", block.last_user,
              "\" may use it. Call fence() on its space first"));
  }
  // Another thread has waited for the work meanwhile.
}

void judge_kernel(const Launch& launch, const std::shared_ptr<Block>& block,
                  const std::byte* address) {
  const std::string touched = join("kernel \"", launch.label(), "\" touched ");
  constexpr const char* advice =
      ". Add its file with yoke_add_kernels(... CHECKED) to see the index";
  if (block == nullptr && launch.holds_host_view()) {
    stop(
        touched +
        "a view of host memory, which a GPU kernel cannot reach. Copy it into a device, pinned or unified Array first");
  }
  if (block == nullptr) {
    stop(join(touched, "address ", static_cast<const void*>(address), ", which is in no array",
              advice));
  }
  if (!block->holds(address)) {
    stop(join(touched, place_in(*block, address), ", which is out of bounds", advice));
  }
  if (!block->owned && block->queued_frees == 0) {
    stop(
        touched + place_in(*block, address) +
        " after it was freed. Keep the Array alive until the launch, and call used_on for each other queue that uses it");
  }
  if (!block->serves(launch.gpu())) {
    stop(touched + place_in(*block, address) + ", which is on another GPU");
  }
  lend(block);  // It found the address in memory, and not among its arguments.
}

/// Whether the access may be tried again.
bool judge(const std::byte* address) {
  const auto lock = lock_all();
  const std::shared_ptr<Block> block = block_at(address);
  // With the lock taken, only this thread can be running a kernel.
  if (const Launch* launch = Launch::running()) {
    if (block != nullptr && block->open && block->holds(address)) return false;
    judge_kernel(*launch, block, address);
  } else if (block != nullptr) {
    judge_host(*block, address);
  }
  return block != nullptr;
}

void on_fault(int number, siginfo_t* info, void* context) {
  thread_local bool passing_on = false;  // The replaced handler may pass faults on to this one.
  const bool is_fault = info->si_code > 0;
  if (!passing_on && is_fault && judge(static_cast<const std::byte*>(info->si_addr))) return;
  if (passing_on || replaced.sa_handler == SIG_DFL || replaced.sa_handler == SIG_IGN) {
    std::signal(number, SIG_DFL);
    if (!is_fault) std::raise(number);
    return;
  }
  passing_on = true;
  (replaced.sa_flags & SA_SIGINFO) != 0 ? replaced.sa_sigaction(number, info, context)
                                        : replaced.sa_handler(number);
  passing_on = false;
}

}  // namespace

void set_trap() {
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  if (action.sa_sigaction == on_fault) return;
  replaced = std::exchange(action, {});
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

void stop(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "yoke sim: %s.\n", message.c_str());
  std::abort();
}

}  // namespace yoke::detail::sim
