// Sorts, and operations on indices.

#include "call.hpp"
#include "yoke/compact.hpp"
#include "yoke/copy.hpp"
#include "yoke/detail/scatter.hpp"
#include "yoke/sort.hpp"

namespace yoke::detail::python {
namespace {

KeyOperand keys_of(const Argument& keys) {
  std::optional<KeyKind> kind;
  with_element(keys.type(), [&]<class T>(T) {
    if constexpr (WordSized<T>) kind = kind_of_key<T>;
  });
  if (!kind) keys.refuse_type("float32, float64, or an integer of 32 or 64 bits");
  keys.expect_rank(1);
  return {keys.elements(), *kind};
}

void expect_rows(const Argument& rows) {
  if (rows.elements().rank == 0)
    rows.refuse<WrongType>("has rank 0, but it must have rank 1 or more");
}

void sort_keys(Exec exec, ArrayLike vector, std::optional<ArrayLike> rows) {
  const Call call{exec, "sort"};
  const Written keys(call, "keys", vector);
  std::optional<Written> values;
  if (rows) expect_rows(values.emplace(call, "values", *rows));
  const WithoutGil unlocked;
  sort_vectors(exec, keys_of(keys), values ? &values->elements() : nullptr);
}

void order_keys(Exec exec, ArrayLike vector, ArrayLike indices) {
  const Call call{exec, "argsort"};
  const Input keys(call, "keys", vector);
  const Written order(call, "order", indices);
  const WithoutGil unlocked;
  find_order(exec, keys_of(keys), order.indices());
}

void bin_cells(Exec exec, ArrayLike cells, ArrayLike offsets, ArrayLike indices) {
  const Call call{exec, "bin"};
  const Input cell_of(call, "cell_of", cells);
  const Written starts(call, "starts", offsets);
  const Written order(call, "order", indices);
  const WithoutGil unlocked;
  bin_indices(exec, cell_of.indices(), starts.indices(), order.indices());
}

void gather_array(Exec exec, ArrayLike indices, ArrayLike from, ArrayLike to) {
  const Call call{exec, "gather"};
  const Input order(call, "order", indices);
  const Input x(call, "x", from);
  const Written y(call, "y", to);
  expect_rows(x);
  y.expect_like(x);
  const WithoutGil unlocked;
  gather_rows(exec, order.indices(), x, y);
}

Index compact_mask(Exec exec, ArrayLike flags, ArrayLike kept) {
  const Call call{exec, "compact"};
  const Input mask(call, "mask", flags, 1);
  const Written indices(call, "indices", kept);
  const WithoutGil unlocked;
  if (mask.type() != element_type<bool>)
    return compact_by_mask(exec, mask.indices(), indices.indices());
  Checks(exec, "compact").separate_input(mask.elements(), indices.elements());
  const Index count = mask.elements().size();
  const auto set_flags = [&](Kept* to) {
    copy(exec, mask, operand("the flags", view(to, count, exec.memory_space())));
  };
  return compact_flagged(exec, "compact", count, set_flags, indices.indices(), nullptr);
}

void scatter_terms(Exec exec, ArrayLike cells, ArrayLike values, double largest_term,
                   ArrayLike totals) {
  const Call call{exec, "scatter_sum"};
  const Input cell_of(call, "cell_of", cells);
  const Input terms(call, "terms", values, 1);
  const Written sums(call, "sums", totals);
  sums.expect_like(terms);
  terms.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    scatter_vector<T>(exec, cell_of.indices(), terms, nearest<T>(largest_term), sums);
  });
}

}  // namespace

void bind_particles(nb::module_& module) {
  module.def(
      "sort", sort_keys, "space"_a, "keys"_a, "values"_a = nb::none(),
      "Sorts a vector in place, stably, with -0 before +0 and NaNs last. The rows of values move with\n"
      "their keys.");
  module.def("argsort", order_keys, "space"_a, "keys"_a, "order"_a,
             "Sets order to the indices that `sort` would put first, second and so on.");
  module.def(
      "bin", bin_cells, "space"_a, "cell_of"_a, "starts"_a, "order"_a,
      "Groups indices by cell: those of cell c are order[starts[c]:starts[c + 1]], ascending.");
  module.def("gather", gather_array, "space"_a, "order"_a, "x"_a, "y"_a,
             "y[i] = x[order[i]], for any dtype and rank.");
  module.def(
      "compact", compact_mask, "space"_a, "mask"_a, "indices"_a,
      "Writes the indices at which a vector of bools or integers is not 0, and returns their count. Waits.");
  module.def(
      "scatter_sum", scatter_terms, "space"_a, "cell_of"_a, "terms"_a, "largest_term"_a, "sums"_a,
      "Sets sums[c] to the sum of the terms[i] for which cell_of[i] is c, whatever their order.\n\n"
      "No term's magnitude may exceed largest_term.");
}

}  // namespace yoke::detail::python
