// One SAXPY under different launch shapes, and the cost of a launch that does almost nothing.

#include "lab.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

constexpr int block_items = 1024;
constexpr Index tiny_points = 256;
constexpr int chain_length = 100;

struct Saxpy {
  View<const float> x;
  View<float> y;

  YOKE_FUNCTION void operator()(Index i) const {
    y(i) = yoke::fma(static_cast<float>(alpha), x(i), y(i));
  }
};

void on_one_thread(Exec exec, Saxpy saxpy) {
  parallel_for(exec, "one thread", 1, YOKE_KERNEL((Index) {
                 for (Index i = 0; i < saxpy.y.size(); ++i) saxpy(i);
               }));
}

void on_one_block(Exec exec, Saxpy saxpy) {
  parallel_blocks(exec, "one block", Grid<1>({1}, {block_items}), YOKE_KERNEL((Block<1>& block) {
                    block.for_each([&](Item<1> item) {
                      for (Index i = item.local[0]; i < saxpy.y.size(); i += block_items) saxpy(i);
                    });
                  }));
}

void on_everything(Exec exec, Saxpy saxpy) { parallel_for(exec, "saxpy", saxpy.y.size(), saxpy); }

/// Times what `prepare` returns, which must equal so many `calls` of the built-in axpy. The row is
/// for one of them.
Row& run_saxpy(Lab& lab, Exec exec, const Point& point, int calls,
               const std::function<std::function<void()>(Exec, Saxpy)>& prepare) {
  const auto bind_with = [&](const auto& make) {
    return [&point, make](Stage& stage) {
      const Saxpy saxpy{stage.input<float>({point.shape[0]}),
                        stage.updated<float>({point.shape[0]})};
      const auto length = static_cast<double>(point.shape[0]);
      return Work{make(stage.exec(), saxpy), 3 * sizeof(float) * length, 2 * length};
    };
  };
  const auto built_in = [calls](Exec on, Saxpy saxpy) {
    return [=] {
      for (int call = 0; call < calls; ++call) axpy(on, alpha, saxpy.x, saxpy.y);
    };
  };
  const Outputs expected =
      lab.expected(bind_with(built_in), 2 * static_cast<double>(point.shape[0]));
  Row& row = lab.run(exec, point, bind_with(prepare), expected);
  row.seconds /= calls;
  row.gbytes_per_s *= calls;
  row.gflops_per_s *= calls;
  return row;
}

Row& run_shape(Lab& lab, Exec exec, const Point& point,
               const std::function<void(Exec, Saxpy)>& launch) {
  return run_saxpy(lab, exec, point, 1,
                   [&](Exec on, Saxpy saxpy) { return [=] { launch(on, saxpy); }; });
}

void run_shapes(Lab& lab) {
  // A rate does not depend on the length, so slow shapes get short vectors.
  const auto point = [&](const char* variant, Index most) {
    return Point{"axpy", Type::f32, {std::min(lab.floats(), most)}, variant};
  };
  const Index longest = lab.floats();
  run_shape(lab, select_space("cpu:1"), point(variants::one_thread, longest), on_everything);
  run_shape(lab, lab.cpu(), point(variants::all_threads, longest), on_everything);
  if (lab.gpu() == nullptr) return;

  Exec gpu = *lab.gpu();
  run_shape(lab, gpu, point(variants::one_thread, 1 << 16), on_one_thread);
  run_shape(lab, gpu, point(variants::one_block, 1 << 24), on_one_block);
  run_shape(lab, gpu, point(variants::full_grid, longest), on_everything);
  for (const int threads : {32, 64, 128, 256, 512, 768, 1024}) {
    const Range<1> range = Range<1>(0, longest).with_block({threads});
    Row& row = run_shape(lab, gpu, {"axpy", Type::f32, {longest}, variants::block_size, threads},
                         [&](Exec on, Saxpy saxpy) { parallel_for(on, "blocks", range, saxpy); });
    if (const auto filled = occupancy(gpu, range, Saxpy{})) row.occupancy = filled->fraction;
  }
}

void run_latencies(Lab& lab, Exec exec) {
  const auto point = [](const char* variant) {
    return Point{"launch", Type::f32, {tiny_points}, variant};
  };
  run_shape(lab, exec, point(variants::queued), on_everything);
  run_shape(lab, exec, point(variants::fenced), [](Exec on, Saxpy saxpy) {
    on_everything(on, saxpy);
    on.fence();
  });
  run_saxpy(lab, exec, point(variants::replayed), chain_length, [](Exec on, Saxpy saxpy) {
    const Recording chain = record(on, "chain", [&] {
      for (int link = 0; link < chain_length; ++link) on_everything(on, saxpy);
    });
    return [chain] { chain.replay(); };
  });
  if (!is_gpu(exec)) return;  // The CPU's fence does nothing.
  const Timing idle = measure(exec, [&] { exec.fence(); }, lab.seconds_per_row());
  lab.add(exec, point(variants::idle_fence), idle, 0, 0, std::nullopt);
}

}  // namespace

void launch_experiment(Lab& lab) {
  run_shapes(lab);
  for (Exec exec : lab.spaces()) run_latencies(lab, exec);
}

}  // namespace yoke::bench
