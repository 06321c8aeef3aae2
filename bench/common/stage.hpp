#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "data.hpp"

namespace yoke::bench {

/// The fingerprint of each array that a run wrote.
using Outputs = std::vector<std::uint64_t>;

/// A real one, or `sim`.
inline bool is_gpu(const ExecutionSpace& exec) {
  return exec.memory_space() == MemorySpace::device;
}

/// Where an array lies: in the space's own memory, or in pageable memory.
enum class Side { space, host };

/// One operation's arrays on one space. Every stage gives its n-th array the same values.
class Stage {
 public:
  Stage(const ExecutionSpace& exec, MemorySpace memory);

  const ExecutionSpace& exec() const { return exec_; }

  /// An array that `make` fills on the host.
  template <class T, int Rank = 1>
  View<const T, Rank> input(const Extents<Rank>& extents,
                            const std::function<void(View<T>)>& make) {
    const View<T, Rank> elements = add<T>(extents, true, false);
    std::vector<T> values(elements.size());
    make(view(values));
    copy(exec_, view(values), typed<T>(buffers_.back().placed));
    return elements;
  }

  /// Random values that the operation reads.
  template <class T, int Rank = 1>
  View<const T, Rank> input(const Extents<Rank>& extents, Side side = Side::space) {
    const View<T, Rank> elements = add<T>(extents, true, false, side);
    randomiser<T>()();
    return elements;
  }

  /// The same, from 0.5 to 1.5.
  template <class T, int Rank = 1>
  View<const T, Rank> positive_input(const Extents<Rank>& extents) {
    const View<const T, Rank> elements = input<T>(extents);
    make_positive(buffers_.back().worker, typed<T>(buffers_.back().placed));
    return elements;
  }

  /// Random values that the operation reads and writes.
  template <class T, int Rank = 1>
  View<T, Rank> updated(const Extents<Rank>& extents) {
    const View<T, Rank> elements = add<T>(extents, true, true);
    buffers_.back().reset = randomiser<T>();
    return elements;
  }

  template <class T, int Rank = 1>
  View<T, Rank> output(const Extents<Rank>& extents, Side side = Side::space) {
    const View<T, Rank> elements = add<T>(extents, false, true, side);
    buffers_.back().reset = [exec = buffers_.back().worker, bytes = buffers_.back().placed] {
      fill(exec, std::byte{0xff}, bytes);  // A NaN.
    };
    return elements;
  }

  /// The n-th array's address on the space, for a peer.
  template <class T>
  T* data(std::size_t n) const {
    return typed<T>(buffers_.at(n).placed).data();
  }

  /// Poisons the outputs, resets what is updated, and runs `work` once.
  Outputs run_once(const std::function<void()>& work) const;

  /// Copies the outputs. The function gives their distance from that copy later: ‖now − copy‖ /
  /// ‖copy‖ in the worst array. Unequal integers, and any NaN, give infinity.
  std::function<double()> keep_outputs() const;

  /// A function that sends the inputs from pageable memory, runs `work`, and fetches the outputs.
  std::function<void()> with_transfers(const std::function<void()>& work) const;

 private:
  using Bytes = View<std::byte>;

  struct Buffer {
    std::shared_ptr<void> owner;
    Bytes placed;
    ExecutionSpace worker;  ///< Makes and checks the data: the GPU if it is there, and else `cpu`.
    bool read;
    bool written;
    double (*difference)(const ExecutionSpace&, Bytes, Bytes);
    std::function<void()> reset;  ///< Set if it is written.
  };

  template <class T>
  static View<T> typed(Bytes bytes) {
    return view(reinterpret_cast<T*>(bytes.data()), bytes.size() / Index{sizeof(T)},
                bytes.memory_space());
  }

  template <class T>
  static double difference(const ExecutionSpace& exec, Bytes a, Bytes b) {
    if constexpr (std::is_integral_v<T>) {
      return fingerprint(exec, a) == fingerprint(exec, b) ? 0 : detail::highest<double>;
    } else {
      return relative_difference<T>(exec, typed<T>(a), typed<T>(b));
    }
  }

  /// Fills the newest array.
  template <class T>
  std::function<void()> randomiser() const {
    return [exec = buffers_.back().worker, values = typed<T>(buffers_.back().placed),
            seed = buffers_.size()] { fill_random(exec, values, seed); };
  }

  template <class T, int Rank>
  View<T, Rank> add(const Extents<Rank>& extents, bool read, bool written,
                    Side side = Side::space) {
    const auto array = std::make_shared<Array<T, Rank>>(
        uninitialized, exec_, extents, "", side == Side::host ? MemorySpace::host : memory_);
    const Bytes placed(reinterpret_cast<std::byte*>(array->data()),
                       {array->size() * Index{sizeof(T)}}, array->memory_space());
    buffers_.push_back({array,
                        placed,
                        placed.memory_space() == MemorySpace::host ? host_ : exec_,
                        read,
                        written,
                        difference<T>,
                        {}});
    return array->view();
  }

  ExecutionSpace exec_;
  ExecutionSpace host_;
  MemorySpace memory_;
  std::vector<Buffer> buffers_;
};

}  // namespace yoke::bench
