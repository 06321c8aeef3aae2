#include <curand.h>

#include <cmath>

#include "gpu_peers.hpp"

namespace yoke::bench {
namespace {

void check_curand(curandStatus_t status) {
  if (status != CURAND_STATUS_SUCCESS) {
    detail::fail("a cuRAND call failed with status ", static_cast<int>(status));
  }
}

/// cuRAND's numbers are not yoke's. If their first two moments are right, they count as equal.
template <class T>
void restate_numbers(const Case& what, const Stage& stage) {
  const bool normal = what.operation->name == "fill_normal";
  const ExecutionSpace& exec = stage.exec();
  const auto x = view(stage.data<T>(0), what.shape[0], MemorySpace::device);
  const auto n = static_cast<double>(x.size());
  const double mean = exact_sum(exec, x) / n - (normal ? 0 : 0.5);
  const double square = exact_dot(exec, x, x) / n - (normal ? 1 : 1.0 / 3);
  if (!(std::hypot(mean, square) < 8 / std::sqrt(n))) return;
  normal ? fill_normal(exec, fill_seed, x) : fill_uniform(exec, fill_seed, x);
}

}  // namespace

Peer curand_peer(const ExecutionSpace& exec) {
  curandGenerator_t created = nullptr;
  check_curand(curandCreateGenerator(&created, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  const std::shared_ptr<curandGenerator_st> generator(created, curandDestroyGenerator);
  check_curand(curandSetStream(created, cuda_stream(exec)));
  const auto bind = [generator](const Case& what, const Stage& stage) -> std::function<void()> {
    const bool normal = what.operation->name == "fill_normal";
    const auto n = static_cast<std::size_t>(what.shape[0]);
    // Its normal numbers come only in pairs.
    if (normal ? n % 2 != 0 : what.operation->name != "fill_uniform") return {};
    if (what.type == Type::f32) {
      return [=, x = stage.data<float>(0)] {
        check_curand(normal ? curandGenerateNormal(generator.get(), x, n, 0, 1)
                            : curandGenerateUniform(generator.get(), x, n));
      };
    }
    return [=, x = stage.data<double>(0)] {
      check_curand(normal ? curandGenerateNormalDouble(generator.get(), x, n, 0, 1)
                          : curandGenerateUniformDouble(generator.get(), x, n));
    };
  };
  return {"cuRAND", bind, false, [](const Case& what, const Stage& stage) {
            (what.type == Type::f32 ? restate_numbers<float> : restate_numbers<double>)(what,
                                                                                        stage);
          }};
}

}  // namespace yoke::bench
