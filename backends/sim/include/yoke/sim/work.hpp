#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "yoke/core/backend.hpp"
#include "yoke/core/config.hpp"

namespace yoke::detail::sim {

/// What a kernel is told when its turn comes.
struct Turn {
  const char* label;
  std::uint64_t seed;
};

/// A kernel with its arguments.
class Work {
 public:
  struct Bytes {
    std::byte* data;
    std::size_t size;
  };

  virtual ~Work() = default;
  virtual void run(const Turn& turn) const = 0;

  /// The addresses in here tell which arrays it may use.
  virtual Bytes arguments() = 0;
};

template <class Run>
class WorkOf final : public Work {
 public:
  explicit WorkOf(Run run) : run_(std::move(run)) {
    // Padding holds what was on the stack before, which may be another array's address.
#if __has_builtin(__builtin_clear_padding)
    if constexpr (std::is_trivially_copyable_v<Run>)
      __builtin_clear_padding(__builtin_addressof(run_));
#endif
  }

  void run(const Turn& turn) const override { run_(turn); }
  Bytes arguments() override {
    return {reinterpret_cast<std::byte*>(__builtin_addressof(run_)), sizeof(Run)};
  }

 private:
  Run run_;
};

/// Whether a call returns only when its work has run.
enum class Wait : bool { no, yes };

/// Queues or records work, under the current activity's label. Throws if the GPU is broken.
void enqueue(Backend& queue, std::unique_ptr<Work> work, Wait wait);

template <class Run>
void launch(Backend& queue, Wait wait, Run run) {
  enqueue(queue, std::unique_ptr<Work>(new WorkOf<Run>(std::move(run))), wait);
}

/// Throws if a block cannot have this much scratch.
void check_scratch(const Backend& queue, std::size_t bytes);

/// Sets every bit, which makes NaN of a floating-point number and −1 of an integer.
inline void poison(void* data, std::size_t bytes) { __builtin_memset(data, 0xff, bytes); }

}  // namespace yoke::detail::sim
