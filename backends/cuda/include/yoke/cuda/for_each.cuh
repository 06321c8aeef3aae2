#pragma once

// `parallel_for`. A kernel is compiled twice. In `each` a thread has one point and 32-bit indices,
// which takes the fewest registers. In `steps` it goes through several points, which spreads the
// cost of starting a block. That form also serves a user's own block, and indices that are negative
// or huge.

#include <utility>

#include "yoke/cuda/launch.cuh"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

template <int Rank, class Body>
__device__ __forceinline__ void visit_point(const Numbering& numbering, const Body& body) {
  unsigned number = blockIdx.x * blockDim.x + threadIdx.x;
  if (number >= numbering.count) return;
  auto at = Indices<Rank>::all(0);
#pragma unroll
  for (int d = Rank - 1; d >= 0; --d) {
    const Numbering::Axis& axis = numbering.axes[d];
    at[d] = axis.begin + (d > 0 ? axis.extent.split(number) : number);
  }
  body(at);
}

/// A thread keeps its place in the faster axes, and steps through its tile along the slowest.
template <int Rank, class Body>
__device__ __forceinline__ void visit_steps(const Tiling& tiling, const Body& body) {
  unsigned tile = blockIdx.x;
  unsigned thread = threadIdx.x;
  auto at = Indices<Rank>::all(0);
#pragma unroll
  for (int d = Rank - 1; d > 0; --d) {
    const Tiling::Axis& axis = tiling.axes[d];
    const unsigned offset = axis.tiles.split(tile) * axis.span + axis.threads.split(thread);
    if (offset >= axis.extent || (d == Rank - 1 && offset < tiling.skipped)) return;
    at[d] = axis.begin + offset;
  }
  const Tiling::Axis& axis = tiling.axes[0];
  const unsigned start = tile * axis.span;
  const unsigned count = smaller(axis.extent - start, tiling.reach);
  const bool skips = Rank == 1 && start < tiling.skipped;

  // With a constant count the compiler unrolls a short body. And from rank 2 up the slowest index
  // is the same for the whole block, which leaves the threads' registers to loads in flight.
  const unsigned stride = Rank == 1 ? blockDim.x : 1;
  if (count == most_steps * stride && axis.threads.divisor == stride && !skips) {
    at[0] = axis.begin + start + (Rank == 1 ? thread : 0);
    for (int step = 0; step < most_steps; ++step, at[0] += stride) body(at);
    return;
  }
  if (skips && thread < tiling.skipped) thread += stride;
#pragma unroll 1
  for (unsigned offset = thread; offset < count; offset += axis.threads.divisor) {
    at[0] = axis.begin + start + offset;
    body(at);
  }
}

/// A range's rank and layout, and how the file rounds, as one number. CUDA spends about 2 ns of a
/// launch on each letter of a kernel's mangled name, so that name holds little but the user's type.
static constexpr int form_of(int rank, Layout layout) {
#ifdef YOKE_KERNELS_CONTRACT
  rank += 2 * max_range_rank;
#endif
  return rank - 1 + (layout == Layout::row_major ? 0 : max_range_rank);
}

template <int Form>
inline constexpr int rank_of_form = Form % max_range_rank + 1;

template <int Form, class Kernel, int... D>
__device__ __forceinline__ auto body_of(const Kernel& kernel, std::integer_sequence<int, D...>) {
  return [&](const Indices<sizeof...(D)>& at) {
    constexpr Layout layout =
        Form / max_range_rank % 2 == 0 ? Layout::row_major : Layout::column_major;
    static_cast<void>(kernel(Index{at[box_dimension(D, sizeof...(D), layout)]}...));
  };
}

template <int Form, class Kernel>
__global__ void each(const __grid_constant__ Kernel kernel, const __grid_constant__ AssertSink sink,
                     const __grid_constant__ Numbering numbering) {
  constexpr int rank = rank_of_form<Form>;
  send_assertions(sink, OnFailure::exit);
  cuda::visit_point<rank>(numbering,
                          cuda::body_of<Form>(kernel, std::make_integer_sequence<int, rank>{}));
}

template <int Form, class Kernel>
__global__ void steps(const __grid_constant__ Kernel kernel,
                      const __grid_constant__ AssertSink sink,
                      const __grid_constant__ Tiling tiling) {
  constexpr int rank = rank_of_form<Form>;
  send_assertions(sink, OnFailure::exit);
  cuda::visit_steps<rank>(tiling,
                          cuda::body_of<Form>(kernel, std::make_integer_sequence<int, rank>{}));
}

/// The two forms of a kernel.
struct Forms {
  const void* one_point;
  const void* in_steps;
  Registers& registers;  ///< 0 until they are asked for. Threads share it through relaxed atomics.
};

template <int Form, class Kernel>
Forms forms_of() {
  static constinit Registers registers{};
  return {reinterpret_cast<const void*>(each<Form, Kernel>),
          reinterpret_cast<const void*>(steps<Form, Kernel>), registers};
}

/// One launch of a form.
struct Planned {
  const void* form;
  const void* plan;  ///< Its Numbering or Tiling.
  unsigned blocks;
  unsigned threads;
};

/// Calls `run` for each launch that a box takes. Static for the reason that `launch` is.
template <int Rank>
[[gnu::noinline]] static void plan_box(const Queue& queue, const Box<Rank>& box, const Forms& forms,
                                       FunctionRef<void(const Planned&)> run) {
  const auto of = [&](const void* form, int& known) {
    if (__atomic_load_n(&known, __ATOMIC_RELAXED) == 0) {
      __atomic_store_n(&known, attributes_of(queue, form).numRegs, __ATOMIC_RELAXED);
    }
    return __atomic_load_n(&known, __ATOMIC_RELAXED);
  };
  cuda::plan_range(
      queue.multiprocessors(), Rank, box.begin.data(), box.extents.data(), box.block.data(),
      [&] {
        return Registers{of(forms.one_point, forms.registers.one_point),
                         of(forms.in_steps, forms.registers.in_steps)};
      },
      [&](const Numbering& plan) { run({forms.one_point, &plan, plan.blocks, plan.threads}); },
      [&](const Tiling& plan) { run({forms.in_steps, &plan, plan.blocks, plan.threads}); });
}

template <int Rank>
[[gnu::noinline]] static void launch_box(Queue& queue, const Box<Rank>& box, const Forms& forms,
                                         const void* kernel) {
  cuda::plan_box(queue, box, forms, [&](const Planned& planned) {
    AssertSink sink = assert_sink(queue);
    void* arguments[] = {const_cast<void*>(kernel), &sink, const_cast<void*>(planned.plan)};
    launch_entry(queue, planned.form, {planned.blocks, planned.threads}, arguments);
  });
}

template <int Form, int Rank, class Kernel>
void for_each(Queue& queue, const Box<Rank>& box, const Kernel& kernel) {
  cuda::launch_box(queue, box, cuda::forms_of<Form, Kernel>(), __builtin_addressof(kernel));
}

}  // namespace yoke::detail::cuda
