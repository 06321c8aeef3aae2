// The Euler solver in OpenMP's SIMD loops.

#include "twin.hpp"

namespace yoke::bench {
namespace {

template <auto Point, class... Arguments>
[[gnu::flatten]] void run_share(Blocks of, Arguments... arguments) {
#pragma omp for collapse(2) schedule(static) nowait
  for (int b = 0; b < of.count; ++b) {
    for (int i = 0; i < of.l; ++i) {
      for (int j = 0; j < of.m; ++j) {
#pragma omp simd
        for (int k = 0; k < of.n; ++k) Point(b, i, j, k, arguments...);
      }
    }
  }
}

template <auto Point, class T, class... Arguments>
[[gnu::flatten]] T greatest_of_share(Blocks of, Arguments... arguments) {
  T most = 0;
#pragma omp for collapse(2) schedule(static) nowait
  for (int b = 0; b < of.count; ++b) {
    for (int i = 0; i < of.l; ++i) {
      for (int j = 0; j < of.m; ++j) {
#pragma omp simd reduction(max : most)
        for (int k = 0; k < of.n; ++k) {
          const T value = Point(b, i, j, k, arguments...);
          most = value > most ? value : most;
        }
      }
    }
  }
  return most;
}

class Loops {
 public:
  explicit Loops(const ExecutionSpace& exec) : threads_(exec.threads()) {}

  template <auto Point, class... Arguments>
  void each(Blocks of, Arguments... arguments) const {
#pragma omp parallel num_threads(threads_)
    run_share<Point>(of, arguments...);
  }

  template <auto Point, class T, class... Arguments>
  T greatest(Blocks of, Arguments... arguments) const {
    T most = 0;
#pragma omp parallel num_threads(threads_) reduction(max : most)
    most = greatest_of_share<Point, T>(of, arguments...);
    return most;
  }

 private:
  int threads_;
};

}  // namespace

template <>
Peer openmp_euler_peer<twin_contracts>() {
  return euler_peer<twin_contracts, Loops>("OpenMP");
}

}  // namespace yoke::bench
