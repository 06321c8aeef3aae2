// The terms are seen as rows, which neighbour each other in memory. A thread transposes a band of
// rows into a buffer in the second-level cache, and takes the leaves from there.
//
// Short rows go there whole, and so make one run of terms. Long ones go a few columns at a time,
// each into a ring that holds its unfinished leaf. A row's last leaf may end in the next row, so
// the columns go on into that.

#include "crossed_leaves.hpp"

#include <algorithm>
#include <cstring>

#include "../hardware.hpp"
#include "gather.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T>
class CrossedRows {
 public:
  CrossedRows(const ReductionJob<T>& job, Crossing crossing, TakeLeaf<T> take)
      : nest_(job.nest),
        data_{job.x, job.y},
        operands_(job.reduction == Reduction::dot ? 2 : 1),
        take_(take),
        closest_(crossing.dimension),
        stepping_(last_row_dimension(nest_, crossing)),
        group_(stepping_ == closest_ ? 1 : nest_.extents[closest_]),
        steps_(nest_.extents[stepping_]),
        planes_(some_loops(nest_, 0, closest_)),
        row_(some_loops(nest_, stepping_ + 1, nest_.rank)),
        room_(assumed_caches().l2 * 3 / 4 / (operands_ * Index{sizeof(T)})) {}

  void operator()(Member member) const {
    const bool is_short = group_ == 1 && row_.size <= larger(room_ / (2 * line), Index{leaf_size});
    is_short ? take_short_rows(member.share(nest_.size, leaf_size)) : take_long_rows(member);
  }

 private:
  static constexpr Index line = 64 / sizeof(T);

  /// Steps [first, first + count) of one plane.
  struct Band {
    Index plane;
    Index first;
    Index count;
  };

  /// Transposes some columns of a band. Each operand's buffer lies `apart` after the last one's.
  void load(Band band, Share columns, T* to, Index pitch, Index apart) const {
    if (band.count == 0) return;
    const LoopNest<2>::Offsets plane = planes_.offsets(band.plane);
    for (int operand = 0; operand < operands_; ++operand) {
      const Index* const strides = nest_.strides[operand];
      const T* const corner = data_[operand] + plane.of[operand] + band.first * strides[stepping_];
      T* place = to + operand * apart;
      row_.for_each_run(columns.begin, columns.end, [&](LoopNest<2>::Offsets at, Index count) {
        gather<T>({corner + at.of[operand], band.count * group_, count, strides[closest_],
                   row_.inner_stride(operand)},
                  place, pitch, columns.size() == row_.size);
        place += count;
      });
    }
  }

  void take(const T* terms, Index apart, Index first) const {
    take_(terms, terms + (operands_ - 1) * apart, first,
          smaller(nest_.size - first, Index{leaf_size}));
  }

  void take_short_rows(Share terms) const {
    constexpr Index long_run = 16 * line;
    const Index length = row_.size;
    const Index wanted = larger(long_run, round_up(Index{4} * leaf_size / length, line));
    const Index band_rows = std::clamp(room_ / length / line * line, line, wanted);
    const Index apart = leaf_size + round_up(band_rows * length, line);
    const Scratch<T> memory(operands_ * apart);
    T* const rows = memory.data() + leaf_size;  // What the last band left of a leaf lies before.

    Index first = terms.begin;
    for (Index row = first / length; first < terms.end;) {
      const Index step = row % steps_;
      const Index count =
          std::min({band_rows - step % line, steps_ - step, ceil_div(terms.end, length) - row});
      load({row / steps_, step, count}, {0, length}, rows, length, apart);
      const Index start = row * length;
      row += count;
      for (; first < terms.end && smaller(first + leaf_size, terms.end) <= row * length;
           first += leaf_size) {
        take(rows + (first - start), apart, first);
      }
      const Index left = row * length - first;
      for (int operand = 0; operand < operands_ && left > 0 && first < terms.end; ++operand) {
        std::memmove(rows + operand * apart - left, rows + operand * apart + (first - start),
                     left * sizeof(T));
      }
    }
  }

  void take_long_rows(Member member) const {
    const Index most_rows = larger(room_ / ring / line * line, line);
    const Index most_steps = larger(most_rows / group_, Index{1});
    const Index band_steps =
        smaller(round_up(ceil_div(steps_, ceil_div(steps_, most_steps)), line), most_steps);
    const Index bands = ceil_div(steps_, band_steps);
    const Index apart = smaller(band_steps, steps_) * group_ * ring_pitch + leaf_size;
    const Scratch<T> memory(operands_ * apart);

    const Share mine = member.share(planes_.size * bands * row_.size);
    for (Index at = mine.begin; at < mine.end;) {
      const Index number = at / row_.size;
      const Index first = number % bands * band_steps;
      const Share columns{at % row_.size, smaller(mine.end - number * row_.size, row_.size)};
      take_band({number / bands, first, smaller(band_steps, steps_ - first)}, columns,
                memory.data(), apart);
      at += columns.size();
    }
  }

  /// Takes the leaves that start in some columns of a band. Each operand's `memory` holds a leaf,
  /// and then the rings.
  void take_band(Band band, Share columns, T* memory, Index apart) const {
    const Index length = row_.size;
    const auto for_each_row = [&](const auto& visit) {
      for (Index member = 0; member < group_; ++member) {
        Index start = ((band.plane * group_ + member) * steps_ + band.first) * length;
        for (Index step = 0; step < band.count; ++step, start += length)
          visit(step, step * group_ + member, start);
      }
    };
    Index end = columns.end;
    for_each_row([&](Index, Index, Index start) {
      end = larger(end, round_up(start + columns.end, leaf_size) - start);
    });

    T* const rings = memory + leaf_size;
    const Band next{band.plane, band.first + 1, smaller(band.count, steps_ - 1 - band.first)};
    for (Index left = columns.begin; left < end; left += window) {
      const Index right = smaller(left + window, end);
      const Index turn = std::clamp(length, left, right);
      T* const place = rings + (left - columns.begin) % ring;
      load(band, {left, turn}, place, ring_pitch, apart);
      load(next, {turn - length, right - length}, place + (turn - left), ring_pitch, apart);

      for_each_row([&](Index step, Index row, Index start) {
        const Index first = ((start + right) & -leaf_size) - leaf_size;
        const Index column = first - start;
        if (column + leaf_size <= left || column < columns.begin || column >= columns.end) return;
        if (step < next.count || column + leaf_size <= length) {
          take_from_ring(rings + row * ring_pitch, (column - columns.begin) % ring, memory, apart,
                         first);
        } else {
          take_from_memory(memory, apart, first);
        }
      });
    }
  }

  void take_from_ring(const T* row, Index place, T* leaf, Index apart, Index first) const {
    const Index ahead = ring - place;
    if (ahead >= leaf_size) return take(row + place, apart, first);
    for (int operand = 0; operand < operands_; ++operand) {
      std::copy_n(row + operand * apart + place, ahead, leaf + operand * apart);
      std::copy_n(row + operand * apart, leaf_size - ahead, leaf + operand * apart + ahead);
    }
    take(leaf, apart, first);
  }

  /// For a leaf that goes past a plane's last row.
  void take_from_memory(T* leaf, Index apart, Index first) const {
    const Index count = smaller(nest_.size - first, Index{leaf_size});
    const T* const x = dense_run_of(data_[0], nest_, 0, first, count, leaf);
    take_(x, operands_ == 2 ? dense_run_of(data_[1], nest_, 1, first, count, leaf + apart) : x,
          first, count);
  }

  /// The columns that are transposed at a time.
  static constexpr Index window = 128;
  static constexpr Index ring = leaf_size + window;
  static constexpr Index ring_pitch = ring + line;

  const LoopNest<2>& nest_;
  const T* data_[2];
  int operands_;
  TakeLeaf<T> take_;
  int closest_;   ///< The dimension along which rows are neighbours.
  int stepping_;  ///< That which a band cuts: the same, or the next.
  Index group_;   ///< The rows in one step.
  Index steps_;
  LoopNest<2> planes_;
  LoopNest<2> row_;
  Index room_;  ///< For one operand, in elements.
};

}  // namespace

template <class T>
void for_each_crossed_leaf(const ReductionJob<T>& job, Crossing crossing, int threads,
                           TakeLeaf<T> take) {
  run_team(threads, CrossedRows<T>(job, crossing, take));
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(for_each_crossed_leaf)

}  // namespace yoke::detail::cpu::YOKE_ISA
