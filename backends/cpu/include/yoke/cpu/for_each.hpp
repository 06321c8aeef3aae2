#pragma once

// `parallel_for` on threads.

#include "yoke/core/kernel.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/pace.hpp"
#include "yoke/cpu/patches.hpp"

namespace yoke::detail::cpu {

/// No loop goes over the axes, since below -O3 it would stay a loop.
template <Lines Kind, class Body, int... D>
void run_patch(const Patch& patch, const Body& shared_body, std::integer_sequence<int, D...>) {
  constexpr int inner = sizeof...(D) - 1;
  constexpr bool crosses = Kind == Lines::crossing;
  constexpr int next = crosses ? inner : inner - 1;
  const Private<Body> body = shared_body;
  const Index first[] = {patch.first[D]...};
  const Index step[] = {(crosses ? D != inner && (inner == 1 || D == patch.axis) : D == inner)...};
  const Index lines = patch.lines, length = patch.length;
  for (Index line = 0; line < lines; ++line) {
    const auto visit = [&](Index t) {
      body(Indices<inner + 1>((first[D] + (D == next ? line : t * step[D]))...));
    };
    if constexpr (Kind == Lines::short_rows) {
      cpu::scalar_loop(length, visit);
    } else {
      cpu::simd_loop(length, visit);
    }
  }
}

/// All that the workers of `for_each` read. It is in one place, and they call it directly, because
/// each pointer that they follow costs a miss in another core's cache.
template <int Rank, class Body>
struct alignas(larger(alignof(Body), std::size_t{64})) ForEachJob {
  const Backend& backend;
  Box<Rank> box;
  Private<Body> shared_body;

  void operator()(Share share) const {
    if constexpr (Rank == 1) {
      cpu::run_clone(backend, [&] {
        const Private<Body> body = shared_body;
        const Index first = box.begin[0] + share.begin;
        cpu::simd_loop(share.size(), [&](Index t) { body(Indices<1>(first + t)); });
      });
    } else {
      const BoxAxes axes{Rank, box.begin.data(), box.extents.data()};
      cpu::in_patches(axes, share, cpu::has_common_clone(backend), [&](const Patch& patch) {
        if (patch.kind == Lines::rows) {
          cpu::run_clone(backend, [&] { run<Lines::rows>(patch); });
        } else if (patch.kind == Lines::short_rows) {
          cpu::run_common_clone([&] { run<Lines::short_rows>(patch); });
        } else {
          cpu::run_common_clone([&] { run<Lines::crossing>(patch); });
        }
      });
    }
  }

  template <Lines Kind>
  void run(const Patch& patch) const {
    cpu::run_patch<Kind>(patch, shared_body, dimensions<Rank>);
  }
};

/// Each thread takes one even share, as the built-in operations and an Array's first touch do.
template <int Rank, class Body>
void for_each(const Backend& backend, const Box<Rank>& box, const Body& body) {
  constexpr Index aligned_points = 16;  // A vector of floats.
  static constinit Pace pace;
  const int threads = backend.threads();
  const Index grain = box.count >= aligned_points * aligned_points * threads ? aligned_points : 1;
  cpu::run_paced(pace, threads, Items{box.count, grain, 1},
                 ForEachJob<Rank, Body>{backend, box, body});
}

}  // namespace yoke::detail::cpu
