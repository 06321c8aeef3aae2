#include "dispatcher.hpp"

#include <algorithm>

#include "yoke/backends/select_space.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/core/slice.hpp"
#include "yoke/core/stopwatch.hpp"
#include "yoke/matrix.hpp"

namespace yoke::detail::blas {
namespace {

bool names_gpu(std::string_view backend) { return backend.starts_with("cuda") || backend == "sim"; }
bool is_automatic(std::string_view backend) { return backend.empty() || backend == "auto"; }

ExecutionSpace cpu_space() {
  const std::string backend = setting("YOKE_BACKEND");
  return is_automatic(backend) || names_gpu(backend) ? select_space("cpu") : select_space();
}

/// The best of several runs. One that was disturbed would else keep every product off the GPU.
template <class Work>
double rate_of(const ExecutionSpace& gpu, double amount, const Work& work) {
  constexpr int runs = 6;
  double best = 0;
  for (int run = 0; run < runs; ++run) {
    best = std::max(best, amount / seconds_of([&] {
                            work();
                            gpu.fence();
                          }));
  }
  return best;
}

constexpr Index probe_side = 1024;
constexpr Index probe_bytes = Index{32} << 20;

template <class T>
double product_rate(const ExecutionSpace& gpu) {
  const Array<T, 2> a(gpu, {probe_side, probe_side});
  Array<T, 2> c(gpu, a.extents());
  return rate_of(gpu, 2.0 * probe_side * probe_side * probe_side, [&] { matmul(gpu, a, a, c); });
}

GpuSpeed measure(const ExecutionSpace& gpu) {
  Array<std::byte> here(gpu, {probe_bytes}, "", MemorySpace::host);
  Array<std::byte> there(gpu, here.extents());
  const double bus = rate_of(gpu, 2.0 * probe_bytes, [&] {
    yoke::copy(gpu, here, there);
    yoke::copy(gpu, there, here);
  });
  return {bus, product_rate<float>(gpu), product_rate<double>(gpu)};
}

/// A matrix's place on the GPU. It lies the way that the host's does, so that no copy transposes.
template <class T>
class Mirror {
 public:
  Mirror(const ExecutionSpace& gpu, MatrixView<const T> host, bool upload)
      : by_columns_(host.stride(0) == 1),
        stored_(uninitialized, gpu, (by_columns_ ? transposed(host) : host).extents()) {
    if (upload) yoke::copy(gpu, host, view());
  }

  MatrixView<T> view() {
    const MatrixView<T> by_rows = stored_.view();
    return by_columns_ ? transposed(by_rows) : by_rows;
  }

 private:
  bool by_columns_;
  Array<T, 2> stored_;
};

template <class T>
Cost cost_of(const Product<T>& product) {
  const auto outputs = static_cast<double>(product.c.size());
  const auto inputs = static_cast<double>(product.a.size() + product.b.size());
  return {std::is_same_v<T, double>, 2 * outputs * static_cast<double>(product.a.extent(1)),
          (inputs + outputs * (product.beta == 0 ? 1 : 2)) * sizeof(T)};
}

}  // namespace

Dispatcher::Policy Dispatcher::read_policy() {
  const std::string_view choice = chosen_word("", "YOKE_BLAS_GPU", {"auto", "always", "never"});
  const std::string backend = setting("YOKE_BACKEND");
  const bool has_gpu = is_automatic(backend) || names_gpu(backend);
  if (choice == "always" && !has_gpu) {
    fail("YOKE_BLAS_GPU is always, but YOKE_BACKEND is ", backend, "; unset one of them");
  }
  if (choice == "never" || !has_gpu) return Policy::never;
  return choice == "always" ? Policy::always : Policy::if_quicker;
}

Dispatcher::Dispatcher() : cpu_(cpu_space()), policy_(read_policy()), planner_(cpu_.threads()) {
  const DefaultFloatMode mode;
  // A GPU that was asked for must be there, whether or not a product will need it.
  const bool named = names_gpu(setting("YOKE_BACKEND"));
  if (policy_ == Policy::never || (policy_ == Policy::if_quicker && !named)) return;
  gpu_ = named ? select_space() : select_space("cuda");
  gpu_tried_ = true;
  if (policy_ == Policy::if_quicker && gpu_->kind() == BackendKind::cuda) {
    planner_.set_gpu(measure(*gpu_));
  }
}

void Dispatcher::start_gpu() {
  gpu_tried_ = true;
  try {
    const ExecutionSpace gpu = select_space("cuda");
    planner_.set_gpu(measure(gpu));
    gpu_ = gpu;
  } catch (const Error&) {
    // The CPU gives the same bits.
  }
}

template <Real T>
bool Dispatcher::ran_on_gpu(const Product<T>& product) {
  if (gpu_broken_) return false;
  const ExecutionSpace& gpu = gpu_.value();
  bool downloading = false;
  try {
    Mirror<T> a(gpu, product.a, true);
    Mirror<T> b(gpu, product.b, true);
    Mirror<T> c(gpu, product.c, product.beta != 0);
    yoke::gemm(gpu, product.alpha, a.view(), b.view(), product.beta, c.view());
    gpu.fence();
    downloading = true;
    yoke::copy(gpu, c.view(), product.c);
    return true;
  } catch (const OutOfMemory&) {  // Even the download takes its buffers before it writes.
    gpu.release_cached_memory();
  } catch (const GpuFailure&) {  // As in the child of a fork.
    if (downloading) throw;
    gpu_broken_ = true;
  }
  return false;
}

template <Real T>
void Dispatcher::gemm(const Product<T>& product) {
  const auto on_cpu = [&] {
    yoke::gemm(cpu_, product.alpha, product.a, product.b, product.beta, product.c);
  };
  // In integers, so that a short call needs no change of the floating-point mode.
  constexpr auto least_products = static_cast<Index>(Planner::least_flops / 2);
  const bool small =
      smaller(product.c.size(), least_products) * product.a.extent(1) < least_products;
  if (policy_ == Policy::never || (small && policy_ == Policy::if_quicker)) return on_cpu();

  const DefaultFloatMode mode;
  if (policy_ == Policy::always) {
    if (!ran_on_gpu(product)) on_cpu();
    return;
  }
  const Cost cost = cost_of(product);

  // Other threads' products take the CPU meanwhile, as do those of a child forked meanwhile.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return on_cpu();
  if (!gpu_tried_ && planner_.worth_starting_gpu(cost)) start_gpu();
  const Side side = planner_.choose(cost);
  planner_.note(cost, side, seconds_of([&] {
                  if (side == Side::cpu || !ran_on_gpu(product)) on_cpu();
                }));
}

template void Dispatcher::gemm(const Product<float>&);
template void Dispatcher::gemm(const Product<double>&);

}  // namespace yoke::detail::blas
