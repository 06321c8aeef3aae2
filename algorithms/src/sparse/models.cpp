// Finds the slices whose columns are those of an earlier one, shifted.

#include "storage.hpp"
#include "yoke/parallel_for.hpp"

namespace yoke::detail {

/// Takes one stretch of slices, in order. A small table remembers the last new pattern of each
/// hash, so a model is one that the product has read lately.
struct FindModels {
  static constexpr Index stretch = 512;
  static constexpr int hash_bits = 8;

  Slices slices;
  const std::int32_t* columns;
  SliceModel* models;

  YOKE_FUNCTION void operator()(Index number) const {
    const Index first = number * stretch;
    std::int32_t latest[1 << hash_bits];
    for (std::int32_t& slice : latest) slice = static_cast<std::int32_t>(first);
    for (Index slice = first; slice < smaller(first + stretch, slices.count()); ++slice) {
      std::int32_t& model = latest[hash(slice)];
      const std::int32_t shift = slice == first ? -1 : shift_between(model, slice);
      if (shift >= 0) {
        models[slice] = {model, shift, models[model].diagonal};
      } else {
        model = static_cast<std::int32_t>(slice);
        models[slice] = {model, 0, is_diagonal(slice)};
      }
    }
  }

 private:
  YOKE_FUNCTION int entries(Index slice) const {
    return static_cast<int>(slices.starts[slice + 1] - slices.starts[slice]);
  }

  /// A shift does not change it.
  YOKE_FUNCTION std::uint32_t hash(Index slice) const {
    constexpr std::uint32_t golden = 0x9e3779b9;
    const std::int32_t* const own = columns + slices.starts[slice];
    std::uint32_t mixed = 1;
    for (int i = 0; i < entries(slice); ++i)
      mixed = (mixed ^ static_cast<std::uint32_t>(own[i] - own[0])) * golden;
    return mixed >> (32 - hash_bits);
  }

  YOKE_FUNCTION bool is_diagonal(Index slice) const {
    const std::int32_t* const own = columns + slices.starts[slice];
    for (int i = 0; i < entries(slice); ++i) {
      if (i % cpu_slice_height > 0 && own[i] != own[i - 1] + 1) return false;
    }
    return true;
  }

  /// Negative unless adding one number to the model's columns gives the slice's.
  YOKE_FUNCTION std::int32_t shift_between(Index model, Index slice) const {
    const int count = entries(slice);
    if (count == 0 || count != entries(model)) return -1;
    const std::int32_t* const theirs = columns + slices.starts[model];
    const std::int32_t* const own = columns + slices.starts[slice];
    const std::int32_t shift = own[0] - theirs[0];
    std::int32_t differences = 0;
    for (int i = 0; i < count; ++i) differences |= (own[i] - theirs[i]) ^ shift;
    return differences == 0 ? shift : -1;
  }
};

void find_models(const ExecutionSpace& exec, SparsePattern& a) {
  const Index count = a.slices().count();
  a.slice_models = Array<SliceModel>(uninitialized, exec, {count}, sparse_label);
  parallel_for(exec, sparse_label, ceil_div(count, FindModels::stretch),
               FindModels{a.slices(), a.columns.data(), a.slice_models.data()});
}

}  // namespace yoke::detail
