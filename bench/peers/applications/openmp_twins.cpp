// The application kernels as OpenMP's SIMD loops, which the build compiles for its own machine.

#include "bind_twins.hpp"

namespace yoke::bench {
namespace {

template <auto Point, class... Arguments>
void run_line(int threads, int count, Arguments... arguments) {
#pragma omp parallel num_threads(threads)
  [](int end, Arguments... mine) {
#pragma omp for simd schedule(static) nowait
    for (int i = 0; i < end; ++i) Point(i, mine...);
  }(count, arguments...);
}

template <auto Point, class... Arguments>
void run_block(int threads, Block3 block, Arguments... arguments) {
#pragma omp parallel num_threads(threads)
  [](Block3 of, Arguments... mine) {
#pragma omp for collapse(2) schedule(static) nowait
    for (int i = of.first; i < of.first + of.l; ++i) {
      for (int j = of.first; j < of.first + of.m; ++j) {
#pragma omp simd
        for (int k = of.first; k < of.first + of.n; ++k) Point(i, j, k, mine...);
      }
    }
  }(block, arguments...);
}

template <auto Point, class T, class... Arguments>
T find_greatest(int threads, Block3 of, Arguments... arguments) {
  T most = 0;
#pragma omp parallel for collapse(2) num_threads(threads) schedule(static) reduction(max : most)
  for (int i = of.first; i < of.first + of.l; ++i) {
    for (int j = of.first; j < of.first + of.m; ++j) {
#pragma omp simd reduction(max : most)
      for (int k = of.first; k < of.first + of.n; ++k) {
        const T value = Point(i, j, k, arguments...);
        most = value > most ? value : most;
      }
    }
  }
  return most;
}

struct Loops {
  int threads;

  template <auto Point, class... Arguments>
  std::function<void()> line(int count, Arguments... arguments) const {
    return [=, *this] { run_line<Point>(threads, count, arguments...); };
  }

  template <auto Point, class... Arguments>
  std::function<void()> block(Block3 of, Arguments... arguments) const {
    return [=, *this] { run_block<Point>(threads, of, arguments...); };
  }

  template <auto Point, class T, class... Arguments>
  std::function<void()> greatest(Block3 of, T* result, Arguments... arguments) const {
    return [=, *this] { *result = find_greatest<Point, T>(threads, of, arguments...); };
  }
};

template <class T>
std::function<void()> bind(const Case& what, const Stage& stage) {
  return bind_twin<T>(Loops{stage.exec().threads()}, what, stage);
}

}  // namespace

std::function<void()> bind_openmp_application(const Case& what, const Stage& stage) {
  return either_type(bind<float>, bind<double>)(what, stage);
}

}  // namespace yoke::bench
