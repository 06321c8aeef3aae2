// What particle codes need: random numbers, exact sums, scatter-add and sorts. A sort starts with a
// copy of its input, so that every run sorts random keys.

#include <cmath>
#include <limits>

#include "operations.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using Exec = const ExecutionSpace&;

/// An input whose elements are `draw(random)`.
template <class T, class Draw>
View<const T> drawn(Stage& stage, Index count, const Draw& draw) {
  return stage.input<T>({count}, [&](View<T> to) {
    Random random(fill_seed, 0);
    for (Index i = 0; i < count; ++i) to(i) = draw(random);
  });
}

/// Indices from 0 to below `limit`.
View<const int> random_indices(Stage& stage, Index count, Index limit) {
  if (detail::larger(count, limit) >= detail::highest<int>) {
    detail::fail("--size: the operations on indices take fewer than ", detail::highest<int>);
  }
  return drawn<int>(stage, count,
                    [&](Random& random) { return random.below(static_cast<int>(limit)); });
}

template <class T, bool Normal>
Work bind_draws(Stage& stage, const Shape& shape) {
  const auto x = stage.output<T>({shape[0]});
  return work<T>(stage, x.size(), 1, 0, [=](Exec exec) {
    Normal ? fill_normal(exec, fill_seed, x) : fill_uniform(exec, fill_seed, x);
  });
}

/// The terms' exponents are spread evenly over 50, or over all at which a plain sum stays finite.
template <class T, bool Wide>
Work bind_exact_sum(Stage& stage, const Shape& shape) {
  using Bits = detail::Bits<T>;
  constexpr Bits least = Wide ? 0 : detail::exponent_bias<T> - 25;
  constexpr Bits exponents = Wide ? 2 * detail::exponent_bias<T> - 16 : 50;
  const auto x = drawn<T>(stage, shape[0], [](Random& random) {
    const auto bits = static_cast<Bits>(random.bits() * std::uint64_t{0x9e37'79b9'7f4a'7c15});
    const Bits exponent = least + random.below(exponents);
    return detail::same_bytes<T>((bits & ~detail::infinity_bits<T>) |
                                 exponent << detail::fraction_bits<T>);
  });
  const auto result = stage.output<T, 0>({});
  return work<T>(stage, x.size(), 1, 1, [=](Exec exec) { exact_sum(exec, x, result); });
}

template <class T>
Work bind_exact_dot(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.input<T>({shape[0]});
  const auto result = stage.output<T, 0>({});
  return work<T>(stage, x.size(), 2, 2, [=](Exec exec) { exact_dot(exec, x, y, result); });
}

template <class T>
void scatter_terms(Exec exec, View<const int> cell_of, View<const T> terms, ScatterView<T> into) {
  parallel_for(exec, "scatter", terms.size(),
               YOKE_KERNEL((Index i) { into(cell_of(i)) += terms(i); }));
}

template <class T>
Work bind_scatter_sum(Stage& stage, const Shape& shape) {
  const auto cell_of = random_indices(stage, shape[0], shape[1]);
  const auto terms = stage.input<T>({shape[0]});
  const auto sums = stage.output<T>({shape[1]});
  const auto scatter = std::make_shared<ScatterSum<T>>(stage.exec(), sums.extents(), T{1});
  const double elements =
      1 + 4.0 / sizeof(T) + static_cast<double>(shape[1]) / static_cast<double>(shape[0]);
  return work<T>(stage, terms.size(), elements, 1, [=](Exec exec) {
    scatter_terms(exec, cell_of, terms, scatter->view());
    scatter->collect(sums);
  });
}

template <class Key>
Work bind_sort(Stage& stage, const Shape& shape) {
  const auto x = [&] {
    if constexpr (Real<Key>) {
      return stage.input<Key>({shape[0]});
    } else {
      return drawn<Key>(stage, shape[0],
                        [](Random& random) { return static_cast<Key>(random.below(UINT64_MAX)); });
    }
  }();
  const auto keys = stage.output<Key>({shape[0]});
  return work<Key>(stage, x.size(), 2, 0, [=](Exec exec) {
    copy(exec, x, keys);
    yoke::sort(exec, keys);
  });
}

template <class T>
Work bind_sort_pairs(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto keys = stage.output<T>({shape[0]});
  const auto y = random_indices(stage, shape[0], shape[0]);
  const auto values = stage.output<int>({shape[0]});
  return work<T>(stage, x.size(), 2 + 8.0 / sizeof(T), 0, [=](Exec exec) {
    copy(exec, x, keys);
    copy(exec, y, values);
    yoke::sort(exec, keys, values);
  });
}

template <class T>
Work bind_argsort(Stage& stage, const Shape& shape) {
  const auto keys = stage.input<T>({shape[0]});
  const auto order = stage.output<int>({shape[0]});
  return work<T>(stage, keys.size(), 1 + 4.0 / sizeof(T), 0,
                 [=](Exec exec) { argsort(exec, keys, order); });
}

Work bind_bin(Stage& stage, const Shape& shape) {
  const auto cell_of = random_indices(stage, shape[0], shape[1]);
  const auto starts = stage.output<int>({shape[1] + 1});
  const auto order = stage.output<int>({shape[0]});
  return work<int>(stage, 2 * shape[0] + shape[1], 1, 0,
                   [=](Exec exec) { bin(exec, cell_of, starts, order); });
}

template <class T>
Work bind_gather(Stage& stage, const Shape& shape) {
  const auto order = random_indices(stage, shape[0], shape[0]);
  const auto from = stage.input<T>({shape[0]});
  const auto to = stage.output<T>({shape[0]});
  return work<T>(stage, to.size(), 2 + 4.0 / sizeof(T), 0,
                 [=](Exec exec) { gather(exec, order, from, to); });
}

template <class T>
void keep_positive(Exec exec, View<const T> x, View<int> indices, View<Index, 0> count) {
  compact(exec, "compact", x.size(), YOKE_KERNEL((Index i) { return x(i) > 0; }), indices, count);
}

template <class T>
Work bind_compact(Stage& stage, const Shape& shape) {
  const auto x = stage.input<T>({shape[0]});
  const auto indices = stage.output<int>({shape[0]});
  const auto count = stage.output<Index, 0>({});
  return work<T>(stage, x.size(), 1 + 2.0 / sizeof(T), 0,
                 [=](Exec exec) { keep_positive(exec, x, indices, count); });
}

}  // namespace

std::vector<Operation> particle_operations() {
  return {
      {"fill_uniform", &vector_family, false, bind_draws<float, false>, bind_draws<double, false>},
      {"fill_normal", &vector_family, false, bind_draws<float, true>, bind_draws<double, true>},
      {"exact_sum", &vector_family, false, bind_exact_sum<float, false>,
       bind_exact_sum<double, false>},
      {"exact_sum_wide", &vector_family, false, bind_exact_sum<float, true>,
       bind_exact_sum<double, true>},
      {"exact_dot", &vector_family, false, bind_exact_dot<float>, bind_exact_dot<double>},
      {"scatter_sum", &cell_family, false, bind_scatter_sum<float>, bind_scatter_sum<double>},
      {"sort", &particle_family, false, bind_sort<float>, bind_sort<double>},
      {"sort_integers", &particle_family, false, bind_sort<std::int32_t>, bind_sort<std::int64_t>},
      {"sort_pairs", &particle_family, false, bind_sort_pairs<float>, bind_sort_pairs<double>},
      {"argsort", &particle_family, false, bind_argsort<float>, bind_argsort<double>},
      {"bin", &cell_family, false, bind_bin, bind_bin},
      {"gather", &particle_family, false, bind_gather<float>, bind_gather<double>},
      {"compact", &particle_family, false, bind_compact<float>, bind_compact<double>}};
}

}  // namespace yoke::bench
