// Chooses a GEMM's kernel. Where one needs workspace that cannot be had, the next one runs.

#include "gemm/aligned_panel.hpp"
#include "gemm/product.hpp"

namespace yoke::detail::cuda {
namespace {

/// The job with its chains, and the memory for their sums. That is empty if there is one chain, or
/// no memory.
template <class Job>
std::pair<ChainedProduct<Job>, Allocation> in_chains(const Job& job, WorkspaceBudget& budget) {
  using T = typename Job::Sum;
  const Index depth = larger(job.a.columns, Index{1});
  const Index length = chain_length(job.c.rows, job.c.columns, depth);
  const Index chains = ceil_div(depth, length);
  const Index sums = chains * job.batch.count * job.c.rows * job.c.columns;
  Allocation partial = chains > 1 ? budget.take(sums * Index{sizeof(T)}) : Allocation();
  const ChainedProduct<Job> product{job, length, chains, partial.as<T>(), nullptr};
  return {product, std::move(partial)};
}

void multiply(Queue& queue, const RealProduct<double>& product, WorkspaceBudget& budget) {
  switch (queue.gemm_equipment().for_doubles.family) {
    case KernelFamily::hopper: return gemm_on_hopper(queue, product, budget);
    case KernelFamily::mma: return gemm_with_mma(queue, product);
    case KernelFamily::plain: return gemm_with_fma(queue, product);
  }
}

/// Under `Math::fast` both the split kernel and the exact one are queued, and one of them leaves.
void multiply(Queue& queue, RealProduct<float> product, WorkspaceBudget& budget) {
  const KernelFamily family = queue.gemm_equipment().kernels.family;
  SplitPanels split{};
  if (product.job.math == Math::fast && family != KernelFamily::plain && product.chains == 1) {
    split = split_panels(queue, product.job, budget);
  }
  if (!split.workspace.empty()) {
    if (family == KernelFamily::mma) split_gemm_with_mma(queue, product, split);
    if (family == KernelFamily::mma || split_gemm_on_hopper(queue, product, split)) {
      product.served = split.scales.servable;
    }
  }
  if (family == KernelFamily::hopper) return gemm_on_hopper(queue, product, budget);
  gemm_with_fma(queue, product);
}

template <Half In, class Out>
void multiply(Queue& queue, const HalfProduct<In, Out>& product, WorkspaceBudget& budget) {
  const KernelFamily family = queue.gemm_equipment().kernels.family;
  if (family != KernelFamily::plain && product.job.a.columns > 0) {
    const AlignedPanel<In> a(product.job.a, budget);
    const AlignedPanel<In> b(product.job.b.transposed(), budget);
    if (a.exists() && b.exists()) {
      if (family == KernelFamily::mma) {
        return half_gemm_with_mma(queue, product, a.prepare(queue), b.prepare(queue));
      }
      if (half_gemm_on_hopper(queue, product, a.prepare(queue), b.prepare(queue))) return;
    }
  }
  gemm_with_fma(queue, product);
}

template <class T, class In, class Out>
void route(Queue& queue, const ProductJob<T, In, Out>& job) {
  if constexpr (Real<In>) {
    if (gemm_tiny(queue, job)) return;
  }
  WorkspaceBudget budget(queue, job);
  auto [product, partial] = in_chains(job, budget);
  if (product.chains > 1 && partial.empty()) {
    if constexpr (Real<In>) return gemm_plainly(queue, job, product.chain_length);
    product = {job, job.a.columns, 1, nullptr, nullptr};  // These promise no order.
  }
  multiply(queue, product, budget);
  if (product.chains > 1) combine_partial_sums(queue, job, product.partial, product.chains);
}

}  // namespace

template <class T, class In, class Out>
void execute(Backend& backend, const ProductJob<T, In, Out>& job) {
  const ProductJob<T, In, Out> by_rows = job.by_rows();
  const DeviceScope scope(queue_of(backend).ordinal());  // Encoding a tensor map needs a context.
  // Kernels number a batch's work in 31 bits.
  constexpr Index most_outputs = Index{1} << 28;
  const Index most_members = larger(most_outputs / (job.c.rows * job.c.columns), Index{1});
  for (Index first = 0; first < job.batch.count; first += most_members) {
    route(queue_of(backend),
          by_rows.members(first, smaller(job.batch.count - first, most_members)));
  }
}

YOKE_DETAIL_FOR_EACH_PRODUCT(YOKE_DETAIL_INSTANTIATE_KERNEL)

}  // namespace yoke::detail::cuda
