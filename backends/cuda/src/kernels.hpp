#pragma once

#include "yoke/backends/kernel_table.hpp"
#include "yoke/backends/probes.hpp"
#include "yoke/cuda/queue.hpp"

namespace yoke::detail::cuda {

// The kernel table's entries.
void execute(Backend& backend, const CopyJob& job);
void execute(Backend& backend, const StoreJob& job);
void execute(Backend& backend, const SortJob& job);
template <class T>
void execute(Backend& backend, const ExactSumJob<T>& job);
template <class T>
void execute(Backend& backend, const ElementwiseJob<T>& job);
template <class T>
void execute(Backend& backend, const ReductionJob<T>& job);
template <class T>
void execute(Backend& backend, const AxisSumJob<T>& job);
template <class T>
void execute(Backend& backend, const GemvJob<T>& job);
template <class T>
void execute(Backend& backend, const SpmvJob<T>& job);
template <class T>
void execute(Backend& backend, const SolveJob<T>& job);
template <class T, class In, class Out>
void execute(Backend& backend, const ProductJob<T, In, Out>& job);

extern const Probes probes;

/// A kernel built for the library's architectures, to ask whether a GPU can run them.
const void* any_kernel();

/// Copies words [begin, end) of a loop nest with a kernel, which must reach both sides.
void copy_with_kernel(Queue& queue, const CopyJob& job, Index begin, Index end);

/// Combines `count` raw sums per element of C pairwise, then applies alpha and beta. `partial`
/// holds `count` dense row-major copies of the batch's Cs, and is overwritten.
template <class T, class In, class Out>
void combine_partial_sums(Queue& queue, const ProductJob<T, In, Out>& job, T* partial, Index count);

/// Probes of the FP64 tensor cores.
double hopper_double_probe(Queue& queue);
double mma_double_probe(Queue& queue);

}  // namespace yoke::detail::cuda
