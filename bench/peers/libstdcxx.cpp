// The stable sort of libstdc++'s parallel mode, which runs on OpenMP.

#include <numeric>
#include <parallel/algorithm>

#include "peer.hpp"

namespace yoke::bench {
namespace {

template <class Key>
struct Keyed {
  Key key;
  int value;

  bool operator<(const Keyed& other) const { return key < other.key; }
};

template <class T>
void sort_stably(int threads, T* items, Index n) {
  __gnu_parallel::stable_sort(
      items, items + n, __gnu_parallel::default_parallel_tag(static_cast<std::uint16_t>(threads)));
}

template <class Key>
std::function<void()> bind_keys(Index n, const Stage& stage) {
  return [n, exec = stage.exec(), x = stage.data<Key>(0), keys = stage.data<Key>(1)] {
    copy(exec, view(x, n), view(keys, n));
    sort_stably(exec.threads(), keys, n);
  };
}

/// Null values stand for the indices, and null sorted keys are not wanted.
template <class Key>
std::function<void()> bind_pairs(Index n, const Stage& stage, const int* values, Key* sorted_keys,
                                 int* sorted_values) {
  const auto memory = std::make_shared<Array<Keyed<Key>>>(stage.exec(), Extents<1>(n));
  return [=, threads = stage.exec().threads(), keys = stage.data<Key>(0)] {
    Keyed<Key>* const pairs = memory->data();
#pragma omp parallel for num_threads(threads) schedule(static)
    for (Index i = 0; i < n; ++i) {
      pairs[i] = {keys[i], values != nullptr ? values[i] : static_cast<int>(i)};
    }
    sort_stably(threads, pairs, n);
#pragma omp parallel for num_threads(threads) schedule(static)
    for (Index i = 0; i < n; ++i) {
      if (sorted_keys != nullptr) sorted_keys[i] = pairs[i].key;
      sorted_values[i] = pairs[i].value;
    }
  };
}

std::function<void()> bind_bin(Index n, Index cells, const Stage& stage) {
  const auto sorted = std::make_shared<Array<int>>(stage.exec(), Extents<1>(n));
  return [=, threads = stage.exec().threads(), starts = stage.data<int>(1),
          sort = bind_pairs(n, stage, nullptr, sorted->data(), stage.data<int>(2))] {
    sort();
    const int* const first = sorted->data();
#pragma omp parallel for num_threads(threads) schedule(static)
    for (Index cell = 0; cell <= cells; ++cell) {
      starts[cell] = static_cast<int>(std::lower_bound(first, first + n, cell) - first);
    }
  };
}

template <class T>
std::function<void()> bind_sorts(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  const Index n = what.shape[0];
  if (name == "sort") return bind_keys<T>(n, stage);
  if (name == "sort_integers") return bind_keys<IntegerLike<T>>(n, stage);
  if (name == "sort_pairs") {
    return bind_pairs(n, stage, stage.data<int>(2), stage.data<T>(1), stage.data<int>(3));
  }
  if (name == "argsort") return bind_pairs<T>(n, stage, nullptr, nullptr, stage.data<int>(1));
  return name == "bin" ? bind_bin(n, what.shape[1], stage) : nullptr;
}

}  // namespace

Peer libstdcxx_peer() { return {"libstdc++", either_type(bind_sorts<float>, bind_sorts<double>)}; }

}  // namespace yoke::bench
