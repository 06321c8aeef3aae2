#include "launch.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <utility>

#include "yoke/core/assert.hpp"
#include "yoke/core/libm_calls.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/view.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::sim {
namespace {

const Launch* running_launch = nullptr;

constexpr std::size_t word_bytes = sizeof(void*);

template <class T>
T read(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof(T));
  return value;
}

/// The last word of a View, after its pointer, extents and strides.
struct ViewEnd {
  Location location;
  std::uint32_t tag;
};

constexpr std::size_t view_bytes(std::size_t rank) {
  return (2 + 2 * std::max(rank, std::size_t{1})) * word_bytes;
}
static_assert(sizeof(ViewEnd) == word_bytes && sizeof(View<float, 0>) == view_bytes(0) &&
              sizeof(View<float, 3>) == view_bytes(3));

/// If a view of host memory ends with the word at `offset`, where its pointer is.
std::byte* host_view_at(std::byte* arguments, std::size_t offset) {
  const auto [location, tag] = read<ViewEnd>(arguments + offset);
  const std::size_t rank = tag - view_tag;
  const bool found = rank <= max_rank && location.space == MemorySpace::host &&
                     location.device == Location::unknown_device &&
                     view_bytes(rank) <= offset + word_bytes;
  return found ? arguments + offset + word_bytes - view_bytes(rank) : nullptr;
}

}  // namespace

Launch::Launch(Gpu& gpu, FaultReport& faults, std::shared_ptr<Work> work, std::string label,
               std::uint64_t seed)
    : gpu_(&gpu), faults_(&faults), work_(std::move(work)), label_(std::move(label)), seed_(seed) {
  search_arguments();
  for (const auto& block : blocks_) {
    ++block->queued_uses;
    block->last_user = label_;
    block->protect();
  }
}

const Launch* Launch::running() { return running_launch; }

void Launch::search_arguments() {
  const auto [arguments, size] = work_->arguments();
  for (std::size_t offset = 0; offset + word_bytes <= size; offset += word_bytes) {
    const auto block = block_at(read<const void*>(arguments + offset));
    // A freed block's address may be stale. If the kernel does use it, the trap judges that.
    if (block != nullptr && block->owned &&
        std::count(blocks_.begin(), blocks_.end(), block) == 0) {
      blocks_.push_back(block);
    }

    // Host memory cannot be closed, so its views are pointed at nothing. Only a use of one faults.
    // One that wraps a GPU's memory as the host's works on a GPU too.
    std::byte* const pointer = host_view_at(arguments, offset);
    if (pointer != nullptr && read<const void*>(pointer) != nullptr &&
        block_at(read<const void*>(pointer)) == nullptr) {
      std::memcpy(pointer, &void_address, word_bytes);
      holds_host_view_ = true;
    }
  }
}

void Launch::run() const {
  if (gpu_->fault.empty()) run_work();
  for (const auto& block : blocks_) {
    --block->queued_uses;
    block->protect();
  }
}

void Launch::run_work() const {
  const auto kernel = [this] { return join("kernel \"", label_, "\""); };
  if (!label_.empty() && label_ == gpu_->options.failing_kernel) {
    gpu_->fault = kernel() + " had a fault injected";
    return;
  }
  for (const auto& block : blocks_) {
    if (block->serves(*gpu_)) lend(block);
  }
  running_launch = this;
  unreachable_space = MemorySpace::host;
  try {
    cpu::run_team(1, [this](cpu::Member) { work_->run({label_.c_str(), seed_}); });
  } catch (const AssertionError& error) {
    report_assertion(*faults_, label_.c_str(), error.text());
  } catch (const AccessError& error) {
    gpu_->fault = describe_access(label_.c_str(), error.access());
  } catch (const std::exception& error) {
    gpu_->fault = join(kernel(), " failed: ", error.what());
  } catch (...) {
    gpu_->fault = kernel() + " threw an exception";
  }
  unreachable_space = MemorySpace::device;
  running_launch = nullptr;
  warn_of_libm_calls(label_.c_str());
}

}  // namespace yoke::detail::sim
