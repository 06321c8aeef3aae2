#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "yoke/yoke.hpp"

namespace yoke::bench {

/// Fills with values in (−1, 1) that use the whole significand. The same seed gives the same
/// values.
void fill_random(View<float> values, std::uint64_t seed);
void fill_random(View<double> values, std::uint64_t seed);

/// The results of one run, as they came back to the host.
struct Outputs {
  enum class Kind { floats, doubles, integers };

  struct Part {
    Kind kind;
    std::vector<std::byte> bytes;

    bool operator==(const Part&) const = default;
  };

  std::vector<Part> parts;

  bool operator==(const Outputs&) const = default;
};

/// ‖a − b‖ / ‖b‖ in the worst part. Unequal integers, and any NaN, give infinity.
double relative_difference(const Outputs& a, const Outputs& b);

/// One operation's arrays on one space, each with a copy in ordinary host memory. Every stage gives
/// its n-th array the same values.
class Stage {
 public:
  Stage(const ExecutionSpace& exec, MemorySpace memory);

  const ExecutionSpace& exec() const { return exec_; }

  /// An array that `make` fills on the host.
  template <class T, int Rank = 1>
  View<const T, Rank> input(const Extents<Rank>& extents,
                            const std::function<void(View<T>)>& make) {
    return add<T>(extents, make, false);
  }

  /// Random values that the operation reads.
  template <class T, int Rank = 1>
  View<const T, Rank> input(const Extents<Rank>& extents) {
    return add<T>(extents, random<T>(), false);
  }

  /// Random values that the operation reads and writes.
  template <class T, int Rank = 1>
  View<T, Rank> updated(const Extents<Rank>& extents) {
    return add<T>(extents, random<T>(), true);
  }

  template <class T, int Rank = 1>
  View<T, Rank> output(const Extents<Rank>& extents) {
    return add<T>(extents, nullptr, true);
  }

  /// The n-th array's address on the space, for a peer.
  template <class T>
  T* data(std::size_t n) const {
    return static_cast<T*>(static_cast<void*>(buffers_.at(n).placed.data()));
  }

  /// Sends the inputs to the space.
  void upload() const;

  /// Brings the outputs back, and waits.
  void download();

  /// Poisons the outputs, uploads, runs `work` once and downloads.
  Outputs run_once(const std::function<void()>& work);

 private:
  struct Buffer {
    std::shared_ptr<void> owner;
    View<std::byte> placed;
    Array<std::byte> initial;  ///< Empty unless the operation reads it.
    Array<std::byte> final;    ///< Empty unless the operation writes it.
    Outputs::Kind kind;
  };

  template <class T>
  std::function<void(View<T>)> random() const {
    return [seed = buffers_.size()](View<T> values) { fill_random(values, seed); };
  }

  template <class T, int Rank>
  View<T, Rank> add(const Extents<Rank>& extents, const std::function<void(View<T>)>& make,
                    bool written) {
    const auto array = std::make_shared<Array<T, Rank>>(exec_, extents, "", memory_);
    const Index bytes = array->size() * Index{sizeof(T)};
    Buffer buffer{array,
                  {static_cast<std::byte*>(static_cast<void*>(array->data())),
                   {bytes},
                   array->memory_space()},
                  {host_, {make ? bytes : 0}},
                  {host_, {written ? bytes : 0}},
                  std::is_same_v<T, float>    ? Outputs::Kind::floats
                  : std::is_same_v<T, double> ? Outputs::Kind::doubles
                                              : Outputs::Kind::integers};
    if (make) make({static_cast<T*>(static_cast<void*>(buffer.initial.data())), {array->size()}});
    buffers_.push_back(std::move(buffer));
    return array->view();
  }

  /// Unified memory moves when the host itself touches it.
  const ExecutionSpace& mover() const { return memory_ == MemorySpace::unified ? host_ : exec_; }

  ExecutionSpace exec_;
  ExecutionSpace host_;
  MemorySpace memory_;
  std::vector<Buffer> buffers_;
};

}  // namespace yoke::bench
