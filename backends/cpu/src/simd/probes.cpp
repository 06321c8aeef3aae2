// Loops that do nothing but move data or multiply, to measure a CPU's ceilings.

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

template <Index Streams, class Visit>
void sweep(Backend& backend, double* data, Index count, Visit visit) {
  const Index length = count / Streams;
  run_team(backend.threads(), [&](Member member) {
    const Share mine = member.share(length, cache_line_bytes);
    Vector<double> seen = splat(0.0);
    for (Index i = mine.begin; i < mine.end; i += width<double>) {
      for (Index stream = 0; stream < Streams; ++stream) {
        seen = hn::Xor(seen, visit(data + stream * length + i));
      }
    }
    keep<double>(seen);
    hwy::FlushStream();
  });
}

Vector<double> update(double* at) {
  const Vector<double> values = load(at);
  store(hn::Neg(values), at);
  return values;
}

void memory_probe(Backend& backend, double* data, Index count, Traffic traffic) {
  constexpr Index streams = 4;  // One stream leaves some cores' prefetchers partly idle.
  switch (traffic) {
    case Traffic::read:
      return sweep<streams>(backend, data, count, [](double* at) { return load(at); });
    case Traffic::write:
      return sweep<1>(backend, data, count, [](double* at) {
        hn::Stream(splat(0.7), Tag<double>{}, at);
        return splat(0.0);
      });
    case Traffic::update:
      return sweep<streams>(backend, data, count, [](double* at) { return update(at); });
    case Traffic::update_in_one_stream:
      return sweep<1>(backend, data, count, [](double* at) {
        prefetch<Cache::l2>(at, 2 * stream_lead_bytes);
        return update(at);
      });
  }
}

}  // namespace

constinit const Probes probes{memory_probe, arithmetic_probe<float>, arithmetic_probe<double>};

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();
