// Kernels that do nothing but load or multiply, to measure a GPU's ceilings.

#include "gemm/equipment.hpp"
#include "kernels.hpp"
#include "packet.cuh"
#include "probe.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int chains = 8;
constexpr int steps = 16384;
constexpr int packets_per_thread = 4;

template <class T>
__global__ void __launch_bounds__(probe_threads) arithmetic_kernel(T seed, T* never) {
  T sums[chains];
  for (int chain = 0; chain < chains; ++chain) sums[chain] = static_cast<T>(threadIdx.x + chain);
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (T& sum : sums) sum = yoke::fma(sum, seed, T{1});
  }
  for (const T sum : sums) keep(sum, never);
}

__global__ void __launch_bounds__(probe_threads)
    memory_kernel(double* data, Traffic traffic, double* never) {
  double* mine = data + 2 * (Index{blockIdx.x} * packets_per_thread * probe_threads + threadIdx.x);
  Packet<double> packets[packets_per_thread];
  for (Index i = 0; i < packets_per_thread; ++i) {
    packets[i] = traffic == Traffic::write ? Packet<double>{{0.7, 0.3}}
                                           : load_packet<2>(mine + 2 * i * probe_threads);
  }
  double total = 0;
  for (Index i = 0; i < packets_per_thread; ++i) {
    const auto [first, second] = packets[i].of;
    if (traffic != Traffic::read) {
      store_packet(Packet<double>{{-first, -second}}, mine + 2 * i * probe_threads);
    }
    total += first + second;
  }
  keep(total, never);
}

template <class T>
double arithmetic_probe(Backend& backend) {
  Queue& queue = queue_of(backend);
  if constexpr (std::is_same_v<T, double>) {
    const KernelFamily family = queue.gemm_equipment().for_doubles.family;
    if (family == KernelFamily::hopper) return hopper_double_probe(queue);
    if (family == KernelFamily::mma) return mma_double_probe(queue);
  }
  return run_probe(queue, arithmetic_kernel<T>) * 2 * chains * steps;
}

void memory_probe(Backend& backend, double* data, Index count, Traffic traffic) {
  launch(queue_of(backend), memory_kernel,
         linear_shape(count / (Index{2} * packets_per_thread * probe_threads), probe_threads), data,
         traffic, nullptr);
}

}  // namespace

constinit const Probes probes{memory_probe, arithmetic_probe<float>, arithmetic_probe<double>};

const void* any_kernel() { return reinterpret_cast<const void*>(memory_kernel); }

}  // namespace yoke::detail::cuda
