#include <cstring>

#include "yoke/backends/copy_job.hpp"

namespace yoke::detail {

void store_on_host(const StoreJob& job) { std::memcpy(job.to, job.bytes, job.count); }

void copy_on_host(const CopyJob& job, Index begin, Index end) {
  with_word(job, [&]<class W>(W word) {
    constexpr Index bytes = sizeof(W);
    const Index from_step = job.nest.inner_stride(0) * bytes;
    const Index to_step = job.nest.inner_stride(1) * bytes;
    job.nest.for_each_run(begin, end, [&](LoopNest<2>::Offsets offsets, Index count) {
      const std::byte* from = job.from + (offsets.of[0] + job.shift.of[0]) * bytes;
      std::byte* to = job.to + (offsets.of[1] + job.shift.of[1]) * bytes;
      if (from_step == bytes && to_step == bytes) {
        std::memcpy(to, from, count * bytes);
      } else if (from_step == 0 && to_step == bytes) {
        W value = word;
        std::memcpy(&value, from, bytes);
        for (Index i = 0; i < count; ++i) std::memcpy(to + i * bytes, &value, bytes);
      } else {
        for (Index i = 0; i < count; ++i) {
          std::memcpy(to + i * to_step, from + i * from_step, bytes);
        }
      }
    });
  });
}

}  // namespace yoke::detail
