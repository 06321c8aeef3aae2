#pragma once

// The patterns on the pretend GPU. Kernels are called in a shuffled order, and `serial` combines
// what they return, so the bits stay the same.

#include "yoke/core/function_ref.hpp"
#include "yoke/serial/patterns.hpp"
#include "yoke/sim/work.hpp"

namespace yoke::detail::sim {

/// Calls `visit` for each number from `first` to below `first + count`.
void in_shuffled_order(Index first, Index count, std::uint64_t seed,
                       FunctionRef<void(Index)> visit);

/// Calls `visit(number, scratch, seed)` for each block, with its scratch poisoned.
void in_shuffled_blocks(Index count, std::size_t scratch_bytes, std::uint64_t seed,
                        FunctionRef<void(Index, std::byte*, std::uint64_t)> visit);

/// The values of one part of a range at a time. They are made and written in a shuffled order,
/// and combined in their own.
template <class Value>
class Window {
 public:
  Window(Index count, Index size, std::uint64_t seed)
      : count_(count), size_(smaller(size, count)), seed_(seed), values_(new Value[size_]) {}

  /// Numbers must come in order. The first of a window makes all its terms.
  template <class Term>
  const Value& term(Index number, const Term& make) {
    if (number % size_ == 0) visit(number, [&](Index i) { values_[i % size_] = make(i); });
    return values_[number % size_];
  }

  /// The last number of a window writes all its values.
  template <class Write>
  void write(Index number, const Value& value, const Write& store) {
    values_[number % size_] = value;
    if ((number + 1) % size_ != 0 && number + 1 != count_) return;
    visit(number - number % size_, [&](Index i) { store(i, values_[i % size_]); });
  }

 private:
  void visit(Index first, FunctionRef<void(Index)> step) {
    in_shuffled_order(first, smaller(size_, count_ - first), ++seed_, step);
  }

  Index count_;
  Index size_;
  std::uint64_t seed_;
  std::unique_ptr<Value[]> values_;
};

/// A reduction's window holds 4 MiB of terms.
template <class Term>
inline constexpr Index window_size = ceil_div(Index{4} << 20, sizeof(Term));

template <int Rank, class Body>
void for_each(Backend& queue, const Box<Rank>& box, const Body& body) {
  sim::launch(queue, Wait::no, [box, body](const Turn& turn) {
    sim::in_shuffled_order(0, box.count, turn.seed,
                           [&](Index number) { detail::at_number(box, body, number); });
  });
}

/// All the kernels of a reducer share it.
template <class Reducer, class Term = typename Reducer::Term>
[[gnu::noinline]] typename Reducer::Value reduce_shuffled(
    const Reducer& reducer, Index count, std::uint64_t seed,
    std::type_identity_t<FunctionRef<Term(Index)>> term) {
  Window<Term> window(count, window_size<Term>, seed);
  return serial::reduce(reducer, count, [&](Index number) { return window.term(number, term); });
}

template <int Rank, class Reducer, class Body>
void reduce(Backend& queue, const Box<Rank>& box, const Reducer& reducer, const Body& body,
            typename Reducer::Result* result, bool to_caller) {
  sim::launch(queue, Wait{to_caller}, [box, reducer, body, result](const Turn& turn) {
    *result = reducer.finish(sim::reduce_shuffled(reducer, box.count, turn.seed, [&](Index number) {
      return detail::at_number(box, body, number);
    }));
  });
}

template <class Reducer, class Term, class Write>
void scan(Backend& queue, const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
          const Write& write, typename Reducer::Result* total, bool to_caller) {
  using Value = typename Reducer::Value;
  sim::launch(queue, Wait{to_caller}, [box, kind, reducer, term, write, total](const Turn& turn) {
    // With several windows, a term that reads another index's write sometimes finds it done.
    constexpr Index longest_window = 256;
    Window<Value> window(box.count, smaller(ceil_div(box.count, 2), longest_window), turn.seed);
    const Index begin = box.begin[0];
    const Value sum = serial::scan(
        box, kind, reducer,
        [&](const Indices<1>& at) {
          return window.term(at[0] - begin, [&](Index i) { return term(box.point(i)); });
        },
        [&](const Indices<1>& at, const Value& prefix) {
          window.write(at[0] - begin, prefix,
                       [&](Index i, const Value& value) { write(box.point(i), value); });
        });
    if (total != nullptr) *total = reducer.finish(sum);
  });
}

template <int Rank, class Reducer, class Body>
void segmented_reduce(Backend& queue, const Segments& segments, const Reducer& reducer,
                      const Body& body, const SegmentResults<typename Reducer::Result>& results) {
  using Term = typename Reducer::Term;
  sim::launch(queue, Wait::no, [segments, reducer, body, results](const Turn& turn) {
    serial::check_offsets(turn.label, segments);
    sim::in_shuffled_order(0, segments.count, turn.seed, [&](Index segment) {
      const Index begin = segments.offset(segment);
      const Index count = segments.offset(segment + 1) - begin;
      Window<Term> window(count, window_size<Term>, turn.seed + segment);
      results(segment) = serial::reduce_segment(reducer, count, [&](Index number) -> const Term& {
        return window.term(number,
                           [&](Index i) { return body(term_point<Rank>(segment, begin + i)); });
      });
    });
  });
}

/// Calls `body(block's index, scratch, label, the seed of its items' order)`.
template <int Rank, class Body>
void for_each_block(Backend& queue, const BlockBox<Rank>& grid, const Body& body) {
  check_scratch(queue, grid.scratch_bytes);
  sim::launch(queue, Wait::no, [grid, body](const Turn& turn) {
    sim::in_shuffled_blocks(grid.blocks.count, grid.scratch_bytes, turn.seed,
                            [&](Index number, std::byte* scratch, std::uint64_t seed) {
                              body(grid.blocks.point(number), scratch, turn.label, seed);
                            });
  });
}

inline namespace YOKE_DETAIL_LAUNCHES {

template <int Rank, class Kernel>
struct BlockBody {
  Kernel kernel;
  BlockBox<Rank> grid;

  [[gnu::flatten]] void operator()(const Indices<Rank>& index, std::byte* scratch,
                                   const char* label, std::uint64_t seed) const {
    yoke::Block<Rank> block({grid, label, index, Indices<Rank>::all(0), seed}, scratch);
    kernel(block);
  }
};

/// yoke/detail/backends.hpp describes the members.
struct Patterns {
  static constexpr bool has_occupancy = false;

  Backend& queue;

  template <Layout L, int Rank, class Kernel>
  void for_each(const Box<Rank>& box, const Kernel& kernel) const {
    sim::for_each(queue, box, detail::host_body<L, void>(kernel, dimensions<Rank>));
  }

  template <Layout L, int Rank, class Reducer, class Kernel>
  void reduce(const Box<Rank>& box, const Reducer& reducer, const Kernel& kernel,
              ReducerResult<Reducer>* result, bool to_caller) const {
    const HostReducer<Reducer> host{reducer};
    sim::reduce(queue, box, host,
                detail::host_body<L, ReducerTerm<Reducer>>(kernel, dimensions<Rank>), result,
                to_caller);
  }

  template <class Reducer, class Term, class Write>
  void scan(const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
            const Write& write, ReducerResult<Reducer>* total, bool to_caller) const {
    const HostReducer<Reducer> host{reducer};
    const HostScanTerms<Reducer, Term> terms{reducer, {detail::host_side(term)}};
    const HostScanWrites<Reducer, Write> writes{reducer, {detail::host_side(write)}};
    sim::scan(queue, box, kind, host, terms, writes, total, to_caller);
  }

  template <int Rank, class Reducer, class Kernel>
  void segmented_reduce(const Segments& segments, const Reducer& reducer, const Kernel& kernel,
                        const SegmentResults<ReducerResult<Reducer>>& results) const {
    sim::segmented_reduce<Rank>(
        queue, segments, HostReducer<Reducer>{reducer},
        detail::host_body<Layout::row_major, ReducerTerm<Reducer>>(kernel, dimensions<Rank>),
        results);
  }

  template <int Rank, class Kernel>
  void for_each_block(const BlockBox<Rank>& grid, const Kernel& kernel) const {
    sim::for_each_block(queue, grid,
                        BlockBody<Rank, HostSide<Kernel>>{detail::host_side(kernel), grid});
  }
};

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke::detail::sim
