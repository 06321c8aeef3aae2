// From inputs that the host has just written to a result that it has read, through each kind of
// memory. The host's writing is not timed.

#include "lab.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

/// Two such arrays stay well within 256 MiB of unified memory.
constexpr Index most_floats = Index{1} << 24;

constexpr Index product_pieces = 8;

std::uint64_t fingerprint_of(Exec cpu, View<const float> values) {
  return fingerprint(cpu, view(reinterpret_cast<const std::byte*>(values.data()),
                               values.size() * Index{sizeof(float)}));
}

/// Work whose input and output are in memory that the host reaches.
struct Journey {
  Point point;
  double passes;  ///< Over an array, by the operation itself.
  double flops;
  std::function<void(View<const float> input, View<float> output)> on_cpu;

  Index floats() const { return point.shape[0] * (point.shape.size() > 1 ? point.shape[1] : 1); }
};

/// `travel(input, output)` must be done with both when it returns.
template <class Travel>
void run_journey(Lab& lab, Exec exec, const Journey& journey, const char* variant,
                 MemorySpace memory, const Travel& travel) {
  Exec cpu = lab.cpu();
  const auto write = [&](View<float> input, View<float> output) {
    fill_random(cpu, input, 1);
    fill_random(cpu, output, 2);
  };
  const auto array = [&](MemorySpace space) {
    return Array<float>(uninitialized, exec, {journey.floats()}, variant, space);
  };
  Array<float> expected = array(MemorySpace::host);
  Array<float> input = array(MemorySpace::host);
  write(input.view(), expected.view());
  journey.on_cpu(input.view(), expected.view());

  input = array(memory);
  Array<float> output = array(memory);
  exec.fence();
  const Timing timing = measure_after([&] { write(input.view(), output.view()); },
                                      [&] {
                                        travel(input.view(), output.view());
                                        sum(cpu, output);
                                      },
                                      3 * lab.seconds_per_row());
  Point point = journey.point;
  point.variant = variant;
  const double bytes = journey.passes * sizeof(float) * static_cast<double>(journey.floats());
  lab.add(exec, point, timing, bytes, journey.flops,
          fingerprint_of(cpu, output.view()) == fingerprint_of(cpu, expected.view()))
      .memory = to_string(output.memory_space());
}

void run_saxpy(Lab& lab) {
  using In = View<const float>;
  const Index length = std::min(lab.floats(), most_floats);
  const ExecutionSpace checker = select_space(lab.cpu().threads() > 1 ? "cpu:1" : "cpu:2");
  const Journey saxpy{
      {"axpy", Type::f32, {length}}, 3, 2 * static_cast<double>(length), [&](In x, View<float> y) {
        axpy(checker, alpha, x, y);
      }};
  run_journey(lab, lab.cpu(), saxpy, variants::in_place, MemorySpace::host,
              [&](In x, View<float> y) { axpy(lab.cpu(), alpha, x, y); });
  if (lab.gpu() == nullptr) return;

  Exec gpu = *lab.gpu();
  Array<float> x_there(uninitialized, gpu, {length}, "x");
  Array<float> y_there(uninitialized, gpu, {length}, "y");
  const auto copied = [&](In x, View<float> y) {
    copy(gpu, x, x_there);
    copy(gpu, y, y_there);
    axpy(gpu, alpha, x_there, y_there);
    copy(gpu, y_there, y);
    gpu.fence();
  };
  run_journey(lab, gpu, saxpy, variants::pageable, MemorySpace::host, copied);
  run_journey(lab, gpu, saxpy, variants::pinned, MemorySpace::pinned, copied);
  for (const bool ahead : {false, true}) {
    run_journey(lab, gpu, saxpy, ahead ? variants::prefetched : variants::on_demand,
                MemorySpace::unified, [&](In x, View<float> y) {
                  if (ahead) prefetch(gpu, x);
                  if (ahead) prefetch(gpu, y);
                  axpy(gpu, alpha, x, y);
                  if (ahead) prefetch(gpu, y, MemorySpace::host);
                  gpu.fence();
                });
    gpu.release_cached_memory();
  }
}

/// SAXPY is too quick to hide anything. A tall matrix times a square one takes about as long as its
/// copies, and can be cut into bands of rows.
void run_pipeline(Lab& lab, Exec gpu) {
  const Index floats = std::min(lab.floats(), most_floats);
  const Index n = lab.side<float>(4096) / 4;
  const Index m = floats / n;
  const auto matrix = [&]<class T>(View<T> elements) {
    return View<T, 2>(elements.data(), {elements.size() / n, n}, elements.memory_space());
  };
  Array<float> square_here(uninitialized, lab.cpu(), {n * n});
  Array<float> square(uninitialized, gpu, {n * n}, "B");
  fill_random(lab.cpu(), square_here.view(), 3);
  fill_random(gpu, square.view(), 3);
  Array<float> a_there(uninitialized, gpu, {floats}, "A");
  Array<float> c_there(uninitialized, gpu, {floats}, "C");
  const Journey product{{"gemm", Type::f32, {m, n, n}},
                        2,
                        2 * static_cast<double>(floats * n),
                        [&](View<const float> a, View<float> c) {
                          matmul(lab.cpu(), matrix(a), matrix(square_here.view()), matrix(c));
                        }};

  const auto in_bands = [&](Exec sender, Exec fetcher) {
    return [&, sender, fetcher](View<const float> a, View<float> c) {
      for (Index piece = 0; piece < product_pieces; ++piece) {
        const Index size = floats / product_pieces;
        const Interval band = between(piece * size, (piece + 1) * size);
        copy(sender, slice(a, band), slice(a_there, band));
        gpu.wait_for(sender);
        matmul(gpu, matrix(slice(a_there, band)), matrix(square.view()),
               matrix(slice(c_there, band)));
        fetcher.wait_for(gpu);
        copy(fetcher, slice(c_there, band), slice(c, band));
      }
      fetcher.fence();
    };
  };
  run_journey(lab, gpu, product, variants::in_turn, MemorySpace::pinned, in_bands(gpu, gpu));
  run_journey(lab, gpu, product, variants::overlapped, MemorySpace::pinned,
              in_bands(gpu.new_queue(), gpu.new_queue()));
}

}  // namespace

void memory_experiment(Lab& lab) {
  run_saxpy(lab);
  if (lab.gpu() != nullptr) run_pipeline(lab, *lab.gpu());
}

}  // namespace yoke::bench
