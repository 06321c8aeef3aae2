// Loops that do nothing but load or multiply, to measure a CPU's ceilings.

#include <atomic>

#include "kernels.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// Makes the compiler compute `values`.
template <class T>
void keep(Vector<T> values) {
  T lanes[width<T>];
  store(values, lanes);
  asm volatile("" : : "r"(lanes) : "memory");
}

template <class T>
double arithmetic_probe(Backend& backend) {
  constexpr int chains = 12;  // Two units with a latency of up to 6 cycles.
  constexpr int steps = HWY_NATIVE_FMA ? 1 << 21 : 1 << 17;
  std::atomic<int> members{0};
  run_team(backend.threads(), [&](Member) {
    const Vector<T> half = splat(T{0.5});
    Vector<T> sums[chains];
    for (int c = 0; c < chains; ++c) sums[c] = splat(static_cast<T>(c + members));
    for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 12
      for (auto& sum : sums) sum = fused(sum, half, half);
    }
    Vector<T> total = half;
    for (const auto& sum : sums) total = hn::Add(total, sum);
    keep<T>(total);
    ++members;
  });
  return 2.0 * width<T> * chains * steps * members;
}

}  // namespace

double float_probe(Backend& backend) { return arithmetic_probe<float>(backend); }
double double_probe(Backend& backend) { return arithmetic_probe<double>(backend); }

void memory_probe(Backend& backend, double* data, Index count, bool write) {
  constexpr Index streams = 4;  // One stream leaves a core's prefetchers partly idle.
  const Index length = count / streams;
  run_team(backend.threads(), [&](Member member) {
    const Share mine = member.share(length, cache_line_bytes);
    Vector<double> seen = splat(0.0);
    for (Index i = mine.begin; i < mine.end; i += width<double>) {
      for (Index stream = 0; stream < streams; ++stream) {
        double* at = data + stream * length + i;
        seen = hn::Xor(seen, load(at));
        if (write) store(hn::Neg(load(at)), at);
      }
    }
    keep<double>(seen);
  });
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();
