// A stable radix sort that looks only at the bits in which the keys differ.
//
// 1. While a run is larger than a core's cache, it is split by its leading digit. The whole team
//    splits a run that is too long to leave to one thread.
// 2. A run that fits is sorted by its two leading digits, the lower first. They are chosen so that
//    few keys share both.
// 3. Keys that do are sorted again: by insertion, or from step 2 if they are many.
//
// Each step moves the items between their array and the spare one. All memory is taken before the
// first item moves.

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "common_kernels.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu::common {
namespace {

constexpr int most_digit_bits = 11;
constexpr int most_buckets = 1 << most_digit_bits;
constexpr Index most_inserted = 24;

/// A run of this size and its spare fit a level-2 cache.
constexpr Index cached_bytes = 256 << 10;

/// The ranks in a run.
template <class Word>
struct RankSpan {
  Word least = ~Word{0};
  Word greatest = 0;

  int bits() const { return static_cast<int>(std::bit_width(greatest - least)); }
};

/// The leading bits of a rank within its run's span.
template <class Word>
struct Prefix {
  KeyRanks<Word> rank;
  Word least;
  int shift;

  Word operator()(Word key) const { return (rank(key) - least) >> shift; }
};

/// Items that are still to be sorted, and as much room beside them.
template <class Items>
struct Run {
  Items items;
  Items room;
  Index count;
  bool at_home;  ///< Whether the items are in the caller's array, where they must end.

  Run moved(Index begin, Index end) const {
    return {room + begin, items + begin, end - begin, !at_home};
  }

  void go_home() const {
    if (!at_home) items.copy_to(room, count);
  }
};

template <class Word, class Value>
class Sorter {
  using Items = SortItems<Word, Value>;
  using Part = Run<Items>;

  static constexpr Index item_bytes = sizeof(Word) + (Items::has_values ? sizeof(Value) : 0);
  static constexpr Index cached_items = cached_bytes / item_bytes;

 public:
  Sorter(const Backend& backend, const SortJob& job)
      : backend_(backend),
        rank_(job.kind),
        whole_{Items::at(job.keys, job.values), Items::at(job.spare_keys, job.spare_values),
               job.count, true},
        threads_(job.count < least_shared ? 1 : backend.threads()),
        tables_(threads_ * table_size),
        spans_(threads_),
        shared_tables_(threads_ == 1 ? 0 : most_depth * most_buckets) {}

  void sort() const {
    threads_ == 1 ? sort_alone(whole_, table(0)) : sort_together(whole_, shared_tables_.data());
  }

 private:
  static constexpr Index least_shared = 8192;

  /// Each split takes at least `least_split_bits` off the span.
  static constexpr int least_split_bits = 6;
  static constexpr Index most_depth = 8 * sizeof(Word) / least_split_bits + 1;

  /// A thread's buckets: those of each depth of splitting, and then two digits'.
  static constexpr Index table_size = (most_depth + 2) * most_buckets;

  Index* table(Index thread) const { return tables_.data() + thread * table_size; }

  RankSpan<Word> span_of(Items items, Share share) const {
    return run_clone(backend_, [items, share, rank = rank_] {
      RankSpan<Word> span;
      for (Index i = share.begin; i < share.end; ++i) {
        span.least = smaller(span.least, rank(items.key(i)));
        span.greatest = larger(span.greatest, rank(items.key(i)));
      }
      return span;
    });
  }

  /// How a run is split, and into how many buckets: enough for each to fit the cache well.
  std::pair<Prefix<Word>, int> digit_for(RankSpan<Word> span, Index count) const {
    const auto wanted =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count / cached_items))) + 1;
    // Exponents are seldom spread evenly, and a last split finishes the run.
    const bool all = span.bits() <= most_digit_bits || span.bits() == 8 * sizeof(Word);
    const int bits = smaller(
        all ? most_digit_bits : std::clamp(wanted, least_split_bits, most_digit_bits), span.bits());
    return {{rank_, span.least, span.bits() - bits}, 1 << bits};
  }

  static void count_digits(Items items, Share share, Prefix<Word> digit, Index* counts,
                           int buckets) {
    std::fill_n(counts, buckets, 0);
    for (Index i = share.begin; i < share.end; ++i) ++counts[digit(items.key(i))];
  }

  /// The hardware's prefetcher cannot follow so many streams.
  static void scatter(Items from, Items to, Share share, Prefix<Word> digit, Index* places) {
    for (Index i = share.begin; i < share.end; ++i) {
      const auto item = from.get(i);
      const Index place = places[digit(item.key)]++;
      to.set(place, item);
      __builtin_prefetch((to + place).keys + scratch_line, 1);
      if constexpr (Items::has_values) __builtin_prefetch((to + place).values + scratch_line, 1);
    }
  }

  template <class Work>
  void for_each_share(Index count, const Work& work) const {
    run_team(threads_, [&](Member member) {
      const Share mine = member.share(threads_);
      for (Index part = mine.begin; part < mine.end; ++part) {
        work(part, even_share(part, threads_, count, 16));
      }
    });
  }

  void bring_home_together(const Part& run) const {
    if (run.at_home) return;
    for_each_share(run.count, [&](Index, Share share) {
      (run.items + share.begin).copy_to(run.room + share.begin, share.size());
    });
  }

  // NOLINTBEGIN(misc-no-recursion): each level takes bits off the span.
  void sort_together(const Part& run, Index* ends) const {
    RankSpan<Word>* const spans = spans_.data();
    for_each_share(run.count,
                   [&](Index part, Share share) { spans[part] = span_of(run.items, share); });
    RankSpan<Word> span;
    for (int part = 0; part < threads_; ++part) {
      span = {smaller(span.least, spans[part].least), larger(span.greatest, spans[part].greatest)};
    }
    if (span.bits() == 0) return bring_home_together(run);

    const auto plan = digit_for(span, run.count);
    const Prefix<Word> digit = plan.first;
    const int buckets = plan.second;
    for_each_share(run.count, [&](Index part, Share share) {
      count_digits(run.items, share, digit, table(part), buckets);
    });
    Index place = 0;
    for (int bucket = 0; bucket < buckets; ++bucket) {
      for (int part = 0; part < threads_; ++part) {
        place += std::exchange(table(part)[bucket], place);
      }
      ends[bucket] = place;
    }
    for_each_share(run.count, [&](Index part, Share share) {
      scatter(run.items, run.room, share, digit, table(part));
    });
    if (digit.shift == 0) return bring_home_together(run.moved(0, run.count));

    const Index longest_alone =
        larger(smaller(run.count / threads_ / 2, 16 * cached_items), least_shared);
    const auto bucket_run = [&](int bucket) {
      return run.moved(bucket == 0 ? 0 : ends[bucket - 1], ends[bucket]);
    };
    std::atomic<int> next{0};
    for_each_share(0, [&](Index part, Share) {
      for (int bucket = next++; bucket < buckets; bucket = next++) {
        if (bucket_run(bucket).count <= longest_alone) sort_alone(bucket_run(bucket), table(part));
      }
    });
    for (int bucket = 0; bucket < buckets; ++bucket) {
      if (bucket_run(bucket).count > longest_alone) {
        sort_together(bucket_run(bucket), ends + most_buckets);
      }
    }
  }

  void sort_alone(const Part& run, Index* places) const {
    if (run.count <= most_inserted) return insert(run);
    const Share all{0, run.count};
    const RankSpan<Word> span = span_of(run.items, all);
    if (span.bits() == 0) return run.go_home();
    if (run.count <= cached_items && span.bits() > most_digit_bits) {
      return sort_cached(run, span, places);
    }

    const auto [digit, buckets] = digit_for(span, run.count);
    count_digits(run.items, all, digit, places, buckets);
    std::exclusive_scan(places, places + buckets, places, Index{0});
    scatter(run.items, run.room, all, digit, places);
    if (digit.shift == 0) return run.moved(0, run.count).go_home();
    for (int bucket = 0; bucket < buckets; ++bucket) {
      sort_alone(run.moved(bucket == 0 ? 0 : places[bucket - 1], places[bucket]),
                 places + most_buckets);
    }
  }

  void sort_cached(const Part& run, RankSpan<Word> span, Index* table) const {
    const Items items = run.items;
    const Items room = run.room;
    const Index count = run.count;
    // There are 32 to 64 prefixes for each key.
    const auto wanted = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) + 5;
    const int half = (smaller(wanted, span.bits()) + 1) / 2;
    const Prefix<Word> prefix{rank_, span.least, larger(span.bits() - 2 * half, 0)};
    const Word mask = (Word{1} << half) - 1;

    Index* const low = table;
    Index* const high = low + mask + 1;
    std::fill_n(low, 2 * (mask + 1), 0);
    for (Index i = 0; i < count; ++i) {
      const Word digits = prefix(items.key(i));
      ++low[digits & mask];
      ++high[digits >> half];
    }
    std::exclusive_scan(low, high, low, Index{0});
    std::exclusive_scan(high, high + mask + 1, high, Index{0});
    for (Index i = 0; i < count; ++i) room.set(low[prefix(items.key(i)) & mask]++, items.get(i));
    for (Index i = 0; i < count; ++i) items.set(high[prefix(room.key(i)) >> half]++, room.get(i));

    // Where the ranks fall, the keys around share a prefix.
    Word last = 0;
    for (Index i = 0; prefix.shift > 0 && i < count; ++i) {
      const Word rank = rank_(items.key(i));
      if (!seldom(std::exchange(last, rank) > rank)) continue;
      const Word shared = prefix(items.key(i));
      Index begin = i - 1;
      while (begin > 0 && prefix(items.key(begin - 1)) == shared) --begin;
      while (i + 1 < count && prefix(items.key(i + 1)) == shared) ++i;
      sort_alone({items + begin, room + begin, i + 1 - begin, true}, table);
    }
    run.go_home();
  }
  // NOLINTEND(misc-no-recursion)

  void insert(const Part& run) const {
    const Items home = run.at_home ? run.items : run.room;
    for (Index i = 0; i < run.count; ++i) {
      const auto item = run.items.get(i);
      Index place = i;
      for (; place > 0 && rank_(home.key(place - 1)) > rank_(item.key); --place) {
        home.set(place, home.get(place - 1));
      }
      home.set(place, item);
    }
  }

  const Backend& backend_;
  KeyRanks<Word> rank_;
  Part whole_;
  int threads_;
  Scratch<Index> tables_;
  Scratch<RankSpan<Word>> spans_;
  Scratch<Index> shared_tables_;
};

}  // namespace

void execute(Backend& backend, const SortJob& job) {
  with_words(
      job, [&]<class Word, class Value>(Word, Value) { Sorter<Word, Value>(backend, job).sort(); });
}

}  // namespace yoke::detail::cpu::common
