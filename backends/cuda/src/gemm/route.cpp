// Chooses a GEMM's kernel. Where one needs workspace that cannot be had, the next one runs.

#include <type_traits>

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

template <Real T>
void route(Queue& queue, const ProductJob<T>& job) {
  if (gemm_tiny(queue, job)) return;
  WorkspaceBudget budget(queue, job);
  auto [product, partial] = in_chains(job, budget);
  if (product.chains > 1 && partial.empty()) return gemm_plainly(queue, job, product.chain_length);

  Allocation fast;
  if constexpr (std::is_same_v<T, float>) {
    if (job.math == Math::fast && queue.hopper_kernels() && product.chains == 1) {
      fast = fast_gemm_on_hopper(queue, job, budget);
    }
  }
  product.served = fast.as<unsigned>();
  if (queue.hopper_kernels()) {
    gemm_on_hopper(queue, product, budget);
  } else {
    gemm_with_fma(queue, product);
  }
  if (product.chains > 1) combine_partial_sums(queue, job, product.partial, product.chains);
}

template <Half In, class Out>
void route(Queue& queue, const ProductJob<float, In, Out>& job) {
  WorkspaceBudget budget(queue, job);
  auto [product, partial] = in_chains(job, budget);
  if (partial.empty()) product = {job, larger(job.a.columns, Index{1}), 1, nullptr, nullptr};
  if (!queue.hopper_kernels() || !half_gemm_on_hopper(queue, product, budget)) {
    gemm_with_fma(queue, product);
  }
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
