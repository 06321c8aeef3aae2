// CUB's radix sort, with yoke's order of zeros and NaNs.

// This copy of CUB shares no symbol with a program's own, which sorts in CUB's order.
#define THRUST_CUB_WRAPPED_NAMESPACE yoke_detail
#define CCCL_DISABLE_NVTX

#include <cub/block/radix_rank_sort_operations.cuh>
#include <utility>

#include "device.hpp"
#include "kernels.hpp"
#include "yoke/core/allocation.hpp"

namespace yoke::detail::cuda {

/// CUB maps a key to ascending bits, and passes those through `ProcessFloatMinusZero` before it
/// takes a digit. Its own makes −0 equal +0. This one makes all NaNs equal, and the greatest.
template <class T>
struct NansLast {
  using TraitsT = yoke_detail::cub::Traits<T>;
  using UnsignedBits = typename TraitsT::UnsignedBits;

  // NOLINTNEXTLINE(readability-identifier-naming)
  __host__ __device__ static UnsignedBits ProcessFloatMinusZero(UnsignedBits key) {
    // The NaNs lie below −inf and above +inf, whose bits are the complement of those of −inf.
    constexpr UnsignedBits minus_infinity = fraction_mask<T>;
    return key - minus_infinity > ~minus_infinity - minus_infinity ? ~UnsignedBits{0} : key;
  }
};

}  // namespace yoke::detail::cuda

CUB_NAMESPACE_BEGIN
template <>
struct BaseDigitExtractor<float> : yoke::detail::cuda::NansLast<float> {};
template <>
struct BaseDigitExtractor<double> : yoke::detail::cuda::NansLast<double> {};
CUB_NAMESPACE_END

#include <cub/device/device_radix_sort.cuh>

namespace yoke::detail::cuda {
namespace {

namespace cub = yoke_detail::cub;

template <class T>
cub::DoubleBuffer<T> buffers(void* data, void* spare) {
  return {static_cast<T*>(data), static_cast<T*>(spare)};
}

template <class T>
void bring_home(Queue& queue, cub::DoubleBuffer<T>& both, Index count) {
  if (both.selector == 0) return;
  check(cudaMemcpyAsync(both.Alternate(), both.Current(), count * sizeof(T), cudaMemcpyDefault,
                        queue.stream()),
        Activity::current());
}

template <class Key, class Value, class Count>
void sort_counted(Queue& queue, const SortJob& job, Count count) {
  constexpr bool has_values = !std::is_same_v<Value, NoValue>;
  auto keys = buffers<Key>(job.keys, job.spare_keys);
  auto values = buffers<Value>(job.values, job.spare_values);
  std::size_t bytes = 0;
  const auto call = [&](void* memory) {
    if constexpr (has_values) {
      return cub::DeviceRadixSort::SortPairs(memory, bytes, keys, values, count, 0, job.key_bits,
                                             queue.stream());
    } else {
      return cub::DeviceRadixSort::SortKeys(memory, bytes, keys, count, 0, job.key_bits,
                                            queue.stream());
    }
  };
  const DeviceScope scope(queue.ordinal());
  cudaGetLastError();  // CUB would take an old error of this runtime's for its own.
  check(call(nullptr), Activity::current());
  const Allocation counters(queue, bytes, MemorySpace::device, Activity::current(), "workspace");
  queue.note_launch();
  check(call(counters.as<void>()), Activity::current());
  bring_home(queue, keys, job.count);
  if constexpr (has_values) bring_home(queue, values, job.count);
}

template <class Key, class Value>
void sort_as(Queue& queue, const SortJob& job) {
  // For these pairs, 32-bit offsets leave CUB the registers for a tile that is a third larger.
  if constexpr (sizeof(Key) == 4 && sizeof(Value) == 4) {
    if (std::in_range<int>(job.count)) {
      return sort_counted<Key, Value>(queue, job, static_cast<int>(job.count));
    }
  }
  sort_counted<Key, Value>(queue, job, job.count);
}

}  // namespace

void execute(Backend& backend, const SortJob& job) {
  Queue& queue = queue_of(backend);
  with_words(job, [&]<class Word, class Value>(Word, Value) {
    using Number = std::conditional_t<sizeof(Word) == 4, float, double>;
    switch (job.kind) {
      case KeyKind::unsigned_integer: return sort_as<Word, Value>(queue, job);
      case KeyKind::signed_integer: return sort_as<std::make_signed_t<Word>, Value>(queue, job);
      case KeyKind::real: return sort_as<Number, Value>(queue, job);
    }
  });
}

}  // namespace yoke::detail::cuda
