// What particle codes need: random numbers, sorts, and operations on indices.

#include "call.hpp"
#include "yoke/compact.hpp"
#include "yoke/detail/scatter.hpp"
#include "yoke/random.hpp"
#include "yoke/sort.hpp"

namespace yoke::detail::c {
namespace {

bool holds_integers(const yoke_view& view) {
  return view.type == YOKE_I32 || view.type == YOKE_I64;
}

KeyOperand keys_of(const Call& call, const yoke_view& view) {
  const bool real = view.type == YOKE_F32 || view.type == YOKE_F64;
  if (!real && !holds_integers(view)) {
    call.refuse_type("keys", view.type, "YOKE_F32, YOKE_F64, YOKE_I32 or YOKE_I64");
  }
  return {call.operand("keys", view, view.type, 1), real ? KeyKind::real : KeyKind::signed_integer};
}

Operand rows_of(const Call& call, const char* name, const yoke_view& view) {
  const Operand rows = call.operand(name, view);
  if (rows.rank == 0) call.refuse(name, " has rank 0; it must have rank 1 or more");
  return rows;
}

yoke_status draw(const char* operation, const yoke_space* space, Distribution distribution,
                 std::uint64_t seed, const yoke_view& x) {
  return guarded(operation, [&](const Call& call) {
    call.with_real("x", x, [&]<class T>(T) {
      fill_random<T>(call.exec(space), distribution, seed, call.operand("x", x));
    });
  });
}

}  // namespace

extern "C" {

yoke_status yoke_fill_uniform(const yoke_space* space, uint64_t seed, yoke_view x) {
  return draw("fill_uniform", space, Distribution::uniform, seed, x);
}

yoke_status yoke_fill_normal(const yoke_space* space, uint64_t seed, yoke_view x) {
  return draw("fill_normal", space, Distribution::normal, seed, x);
}

yoke_status yoke_sort(const yoke_space* space, yoke_view keys) {
  return guarded("sort", [&](const Call& call) {
    sort_vectors(call.exec(space), keys_of(call, keys), nullptr);
  });
}

yoke_status yoke_sort_with_values(const yoke_space* space, yoke_view keys, yoke_view values) {
  return guarded("sort", [&](const Call& call) {
    const Operand rows = rows_of(call, "values", values);
    sort_vectors(call.exec(space), keys_of(call, keys), &rows);
  });
}

yoke_status yoke_argsort(const yoke_space* space, yoke_view keys, yoke_view order, int first) {
  return guarded("argsort", [&](const Call& call) {
    find_order(call.exec(space), keys_of(call, keys), call.indices("order", order, first));
  });
}

yoke_status yoke_bin(const yoke_space* space, yoke_view cell_of, yoke_view starts, yoke_view order,
                     int first) {
  return guarded("bin", [&](const Call& call) {
    bin_indices(call.exec(space), call.indices("cell_of", cell_of, first),
                call.indices("starts", starts, first), call.indices("order", order, first));
  });
}

yoke_status yoke_gather(const yoke_space* space, yoke_view order, yoke_view from, yoke_view to,
                        int first) {
  return guarded("gather", [&](const Call& call) {
    const Operand source = rows_of(call, "from", from);
    gather_rows(call.exec(space), call.indices("order", order, first), source,
                call.operand("to", to, from.type, from.rank));
  });
}

yoke_status yoke_compact(const yoke_space* space, yoke_view mask, yoke_view indices, int first,
                         int64_t* count) {
  return guarded("compact", [&](const Call& call) {
    int64_t& place = call.required("the count", count);
    place = compact_by_mask(call.exec(space), call.indices("mask", mask, first),
                            call.indices("indices", indices, first));
  });
}

yoke_status yoke_scatter_sum(const yoke_space* space, yoke_view cell_of, yoke_view terms,
                             double largest_term, yoke_view sums, int first) {
  return guarded("scatter_sum", [&](const Call& call) {
    call.with_real("terms", terms, [&]<class T>(T) {
      scatter_vector<T>(call.exec(space), call.indices("cell_of", cell_of, first),
                        call.operand("terms", terms, terms.type, 1), nearest<T>(largest_term),
                        call.operand("sums", sums, terms.type, 1));
    });
  });
}

}  // extern "C"
}  // namespace yoke::detail::c
