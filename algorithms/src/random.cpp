#include "yoke/random.hpp"

#include "yoke/detail/checks.hpp"
#include "yoke/detail/plan_loops.hpp"
#include "yoke/parallel_for.hpp"

namespace yoke::detail {

/// The numbers that one block of Philox gives. A GPU stores them with one instruction.
template <class T>
struct alignas(16) Draws {
  static constexpr Index count = 16 / sizeof(T);

  T numbers[count];

  template <Distribution Kind>
  YOKE_DETAIL_INLINE static Draws of(std::uint64_t seed, Index id) {
    Random random(seed, id);
    const auto draw = [&random]() __attribute__((always_inline)) {
      return Kind == Distribution::uniform ? random.uniform<T>() : random.normal<T>();
    };
    if constexpr (count == 2) {
      return {{draw(), draw()}};
    } else {
      return {{draw(), draw(), draw(), draw()}};
    }
  }
};

template <class T, Distribution Kind>
struct FillBlocks {
  std::uint64_t seed;
  T* x;

  YOKE_FUNCTION void operator()(Index id) const {
    const auto draws = Draws<T>::template of<Kind>(seed, id);
#ifdef YOKE_DETAIL_GPU_PASS
    reinterpret_cast<Draws<T>*>(x)[id] = draws;
#else
    T* const to = x + id * draws.count;
    to[0] = draws.numbers[0];
    to[1] = draws.numbers[1];
    if constexpr (draws.count == 4) {
      to[2] = draws.numbers[2];
      to[3] = draws.numbers[3];
    }
#endif
  }
};

/// For any strides, and for a last block that is not whole.
template <class T>
struct FillElements {
  Distribution kind;
  std::uint64_t seed;
  T* x;
  LoopNest<1> nest;

  [[gnu::noinline]] YOKE_FUNCTION void operator()(Index id) const {
    const auto draws = kind == Distribution::uniform
                           ? Draws<T>::template of<Distribution::uniform>(seed, id)
                           : Draws<T>::template of<Distribution::normal>(seed, id);
    Index next = id * draws.count;
    for (const T number : draws.numbers) {
      if (next < nest.size) x[nest.offsets(next++).of[0]] = number;
    }
  }
};

template <Real T>
void fill_random(const ExecutionSpace& exec, Distribution distribution, std::uint64_t seed,
                 const Operand& x) {
  const bool uniform = distribution == Distribution::uniform;
  const char* const operation = uniform ? "fill_uniform" : "fill_normal";
  Checks(exec, operation).writable(x);
  if (x.size() == 0) return;

  LoopNest<1> nest{};
  T* const first = static_cast<T*>(x.data) + plan_loops(nest, Order::subscripts, x).of[0];
  const bool aligned = exec.kind() != BackendKind::cuda ||
                       reinterpret_cast<std::uintptr_t>(first) % alignof(Draws<T>) == 0;
  const Index whole = nest.contiguous() && aligned ? nest.size / Draws<T>::count : 0;
  if (uniform) {
    parallel_for(exec, operation, whole, FillBlocks<T, Distribution::uniform>{seed, first});
  } else {
    parallel_for(exec, operation, whole, FillBlocks<T, Distribution::normal>{seed, first});
  }
  parallel_for(exec, operation, Range<1>(whole, ceil_div(nest.size, Draws<T>::count)),
               FillElements<T>{distribution, seed, first, nest});
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(fill_random)

}  // namespace yoke::detail
