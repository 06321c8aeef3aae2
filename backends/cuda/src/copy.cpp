// Chooses who moves the bytes: the copy engine for dense runs, and a kernel for others that the GPU
// reaches on both sides. Pageable memory that is strided or large goes through two pinned buffers:
// the CPU's threads work on one while the GPU works on the other.

#include <algorithm>

#include "device.hpp"
#include "kernels.hpp"
#include "yoke/core/allocation.hpp"
#include "yoke/cpu/backend.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cuda {
namespace {

/// Below this, the driver's own staging on one thread is as quick.
constexpr Index least_staged_bytes = Index{4} << 20;

/// A chunk is an eighth of the copy, within these bounds, so that little of it lacks overlap.
constexpr Index least_chunk_bytes = Index{1} << 20;
constexpr Index most_chunk_bytes = Index{16} << 20;

/// The strides that number a loop nest's words in order.
void make_dense(LoopNest<2>& nest, int operand) {
  Index stride = 1;
  for (int d = nest.rank - 1; d >= 0; stride *= nest.extents[d--]) {
    nest.strides[operand][d] = stride;
  }
}

void copy_with_threads(const CopyJob& job, Index begin, Index end) {
  constexpr Index grain = 4096;
  const int threads = once([] { return cpu::default_threads(); });
  const bool large = (end - begin) * job.word_bytes >= least_chunk_bytes;
  cpu::run_team(large ? threads : 1, [&](cpu::Member member) {
    const cpu::Share mine = member.share(end - begin, grain);
    copy_on_host(job, begin + mine.begin, begin + mine.end);
  });
}

/// Queues a copy of words [begin, end) of a loop nest. A kernel must reach both sides unless it is
/// dense.
void copy_on_gpu(Queue& queue, const CopyJob& job, Index begin, Index end) {
  if (!job.nest.contiguous()) return copy_with_kernel(queue, job, begin, end);
  check(cudaMemcpyAsync(job.to + (begin + job.shift.of[1]) * job.word_bytes,
                        job.from + (begin + job.shift.of[0]) * job.word_bytes,
                        static_cast<std::size_t>((end - begin) * job.word_bytes), cudaMemcpyDefault,
                        queue.stream()),
        "copy");
}

class StagedCopy {
 public:
  StagedCopy(Queue& queue, const CopyJob& job)
      : queue_(queue),
        job_(job),
        chunk_(std::clamp(power_of_two_above(job.nest.size / 8), least_chunk_bytes / job.word_bytes,
                          most_chunk_bytes / job.word_bytes)),
        buffers_(queue,
                 static_cast<std::size_t>(smaller(job.nest.size, 2 * chunk_) * job.word_bytes),
                 MemorySpace::pinned, "copy") {}

  void upload() {
    // The source may be pinned memory that queued work is writing, and the buffers still in use.
    queue_.fence();
    for (Index chunk = 0; chunk < count(); ++chunk) {
      if (chunk >= 2) marks_[chunk % 2]->wait();
      copy_with_threads(leg(chunk, 1), begin(chunk), end(chunk));
      queue_leg(chunk, 0);
    }
    queue_.fence();
  }

  void download() {
    queue_leg(0, 1);
    for (Index chunk = 0; chunk < count(); ++chunk) {
      if (chunk + 1 < count()) queue_leg(chunk + 1, 1);
      marks_[chunk % 2]->wait();
      copy_with_threads(leg(chunk, 0), begin(chunk), end(chunk));
    }
  }

 private:
  Index count() const { return ceil_div(job_.nest.size, chunk_); }
  Index begin(Index chunk) const { return chunk * chunk_; }
  Index end(Index chunk) const { return smaller(begin(chunk + 1), job_.nest.size); }

  /// The job, with the chunk's buffer as its source (side 0) or its destination (side 1).
  CopyJob leg(Index chunk, int side) const {
    CopyJob job = job_;
    if (side == 0) job.from = buffers_.as<std::byte>();
    if (side == 1) job.to = buffers_.as<std::byte>();
    make_dense(job.nest, side);
    job.shift.of[side] = chunk % 2 * chunk_ - begin(chunk);
    return job;
  }

  void queue_leg(Index chunk, int side) {
    copy_on_gpu(queue_, leg(chunk, side), begin(chunk), end(chunk));
    marks_[chunk % 2] = queue_.mark(Timed::no);
  }

  Queue& queue_;
  CopyJob job_;
  Index chunk_;  // In words.
  Allocation buffers_;
  std::shared_ptr<Marker> marks_[2];  // After the GPU's last use of each buffer.
};

/// What a view calls host memory may have been pinned by its owner.
bool is_pageable(const void* data) {
  cudaPointerAttributes attributes{};
  return !worked(cudaPointerGetAttributes(&attributes, data)) ||
         attributes.type == cudaMemoryTypeUnregistered;
}

}  // namespace

void execute(Backend& backend, const CopyJob& job) {
  Queue& queue = queue_of(backend);
  const DeviceScope scope(queue.ordinal());
  const bool from_host = job.from_location.space == MemorySpace::host;
  const bool to_host = job.to_location.space == MemorySpace::host;

  if (!from_host && !to_host) return copy_on_gpu(queue, job, 0, job.nest.size);

  queue.refuse_while_recording("copy", "a copy to or from pageable memory");
  if (from_host && to_host) {
    queue.fence();
    copy_with_threads(job, 0, job.nest.size);
  } else if (job.nest.contiguous() && (job.nest.size * job.word_bytes < least_staged_bytes ||
                                       !is_pageable(from_host ? job.from : job.to))) {
    copy_on_gpu(queue, job, 0, job.nest.size);
    queue.fence();
  } else if (from_host) {
    StagedCopy(queue, job).upload();
  } else {
    StagedCopy(queue, job).download();
  }
}

}  // namespace yoke::detail::cuda
