// Chooses who moves the bytes: the copy engine for dense runs, a kernel when the GPU reaches both
// sides, and otherwise the host and a kernel in turn, through a pinned buffer.

#include "device.hpp"
#include "kernels.hpp"
#include "yoke/core/allocation.hpp"

namespace yoke::detail::cuda {
namespace {

/// Large enough that the fence after each piece costs little.
constexpr Index staging_bytes = Index{8} << 20;

/// The strides that number a walk's words in order.
void make_dense(Walk<2>& walk, int operand) {
  Index stride = 1;
  for (int d = walk.rank - 1; d >= 0; stride *= walk.extents[d--]) {
    walk.strides[operand][d] = stride;
  }
}

void copy_through_staging(Queue& queue, const CopyJob& job, bool upload) {
  const Index piece = smaller(job.walk.size, staging_bytes / job.word_bytes);
  const Allocation staging(queue, static_cast<std::size_t>(piece * job.word_bytes),
                           MemorySpace::pinned, "copy");
  CopyJob gather = job;
  CopyJob scatter = job;
  scatter.from = gather.to = staging.as<std::byte>();
  make_dense(gather.walk, 1);
  make_dense(scatter.walk, 0);

  if (upload) queue.fence();  // The source may be pinned memory that queued work is writing.
  for (Index begin = 0; begin < job.walk.size; begin += piece) {
    const Index end = smaller(begin + piece, job.walk.size);
    gather.shift.of[1] = scatter.shift.of[0] = -begin;
    if (upload) copy_on_host(gather, begin, end);
    copy_with_kernel(queue, upload ? scatter : gather, begin, end);
    queue.fence();
    if (!upload) copy_on_host(scatter, begin, end);
  }
}

}  // namespace

void copy(Backend& backend, const CopyJob& job) {
  Queue& queue = queue_of(backend);
  const DeviceScope scope(queue.ordinal());
  const bool from_host = job.from_location.space == MemorySpace::host;
  const bool to_host = job.to_location.space == MemorySpace::host;

  if (from_host || to_host) {
    queue.refuse_while_recording("copy", "a copy to or from pageable memory");
  }

  if (from_host && to_host) {
    queue.fence();
    copy_on_host(job, 0, job.walk.size);
  } else if (job.walk.contiguous()) {
    const auto bytes = static_cast<std::size_t>(job.walk.size * job.word_bytes);
    check(cudaMemcpyAsync(job.to, job.from, bytes, cudaMemcpyDefault, queue.stream()), "copy");
    // What a view calls host memory may have been pinned by its owner, and then CUDA does not wait.
    if (from_host || to_host) queue.fence();
  } else if (!from_host && !to_host) {
    copy_with_kernel(queue, job, 0, job.walk.size);
  } else {
    copy_through_staging(queue, job, from_host);
  }
}

}  // namespace yoke::detail::cuda
