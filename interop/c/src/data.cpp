// Views and arrays.

#include <algorithm>

#include "call.hpp"
#include "yoke/core/slice.hpp"

using yoke::Index;
using yoke::Layout;
using yoke::MemorySpace;
using yoke::detail::c::Call;
using yoke::detail::c::guarded;

struct yoke_array {  // NOLINT(readability-identifier-naming)
  yoke::Array<std::byte> bytes;
  yoke_view view;
};

namespace {

/// A view of nothing yet, with checked extents and dense strides.
yoke_view dense_view(const Call& call, const char* owner, const char* label, yoke_type type,
                     int rank, const Index* extents, Layout layout) {
  const std::size_t element_bytes = call.element_bytes("it", type);
  call.expect_possible_rank("it", rank);
  if (rank > 0) call.required("extents", extents);
  yoke::detail::checked_bytes(owner, label, extents, rank, element_bytes);
  yoke_view view{};
  view.type = type;
  view.rank = rank;
  Index stride = 1;
  for (int step = 0; step < rank; ++step) {
    const int d = layout == Layout::column_major ? step : rank - 1 - step;
    view.extents[d] = extents[d];
    view.strides[d] = stride;
    stride *= std::max(extents[d], Index{1});
  }
  return view;
}

template <class Selector>
yoke_view cut(const Call& call, yoke_view x, int dimension, Selector selector) {
  const yoke::detail::Operand whole = call.operand("x", x);
  if (dimension < 0 || dimension >= x.rank) {
    call.refuse("x has rank ", x.rank, ", and so no dimension ", dimension);
  }
  const yoke::detail::Cut kept = yoke::detail::cut<true>(selector, x.extents[dimension], dimension);
  if (whole.size() > 0) {
    x.data =
        static_cast<std::byte*>(x.data) + kept.first * x.strides[dimension] * whole.element_bytes;
  }
  x.extents[dimension] = kept.count;
  x.strides[dimension] *= kept.step;
  return x;
}

}  // namespace

yoke_view yoke_scalar(const void* data, yoke_type type, yoke_memory memory) {
  return {const_cast<void*>(data), nullptr, type, memory, 0, 0, {}, {}};
}

yoke_view yoke_vector(const void* data, yoke_type type, int64_t size, yoke_memory memory) {
  return {const_cast<void*>(data), nullptr, type, memory, 0, 1, {size}, {1}};
}

yoke_view yoke_matrix(const void* data, yoke_type type, int64_t rows, int64_t columns,
                      yoke_layout layout, int64_t pitch, yoke_memory memory) {
  yoke_view view{const_cast<void*>(data), nullptr, type, memory, 0, 2, {rows, columns}, {pitch, 1}};
  if (layout == YOKE_COLUMN_MAJOR) {
    std::swap(view.strides[0], view.strides[1]);
  } else if (layout != YOKE_ROW_MAJOR) {
    view.rank = yoke::detail::c::unknown_layout;
    return view;
  }
  const auto [lines, length] =
      layout == YOKE_ROW_MAJOR ? std::pair(rows, columns) : std::pair(columns, rows);
  if (lines > 1 && length > 0 && pitch < length && pitch > -length) {
    view.rank = yoke::detail::c::short_pitch;
    view.strides[2] = layout;  // For the message.
  }
  return view;
}

yoke_status yoke_wrap(const void* data, yoke_type type, int rank, const int64_t* extents,
                      const int64_t* strides, yoke_memory memory, yoke_view* view) {
  return guarded("wrap", [&](const Call& call) {
    yoke_view wrapped = dense_view(call, "wrap", "", type, rank, extents, Layout::row_major);
    wrapped.data = const_cast<void*>(data);
    wrapped.memory = memory;
    if (strides != nullptr) std::copy_n(strides, rank, wrapped.strides);
    call.operand("it", wrapped);
    call.required("the result", view) = wrapped;
  });
}

yoke_view yoke_transposed(yoke_view x) {
  const int rank = std::clamp(x.rank, 0, YOKE_MAX_RANK);
  std::reverse(x.extents, x.extents + rank);
  std::reverse(x.strides, x.strides + rank);
  return x;
}

yoke_status yoke_slice(yoke_view x, int dimension, int64_t begin, int64_t end, int64_t step,
                       yoke_view* part) {
  return guarded("slice", [&](const Call& call) {
    call.required("the result", part) = cut(call, x, dimension, yoke::between(begin, end, step));
  });
}

yoke_status yoke_pick(yoke_view x, int dimension, int64_t subscript, yoke_view* part) {
  return guarded("pick", [&](const Call& call) {
    yoke_view rest = cut(call, x, dimension, subscript);
    for (Index* values : {rest.extents, rest.strides}) {
      std::shift_left(values + dimension, values + rest.rank, 1);
    }
    --rest.rank;
    call.required("the result", part) = rest;
  });
}

yoke_status yoke_array_create(const yoke_space* space, yoke_type type, int rank,
                              const int64_t* extents, yoke_layout layout, yoke_memory memory,
                              const char* label, yoke_array** array) {
  return guarded("Array", [&](const Call& call) {
    yoke_array*& result = call.required("the result", array);
    const char* name = label != nullptr ? label : "";
    const yoke_view shape = dense_view(call, "Array", name, type, rank, extents,
                                       call.choice("layout", layout, Layout::column_major));
    const std::size_t bytes =
        yoke::detail::checked_bytes("Array", name, extents, rank, call.element_bytes("it", type));
    result = new yoke_array{
        {call.exec(space), {bytes}, name, call.choice("memory", memory, MemorySpace::device)},
        shape};
    result->view.data = result->bytes.data();
    result->view.label = result->bytes.label().c_str();
    result->view.memory = static_cast<yoke_memory>(result->bytes.memory_space());
    result->view.owner = result->bytes.view().location().device + 1;
  });
}

void yoke_array_free(yoke_array* array) { delete array; }

yoke_view yoke_array_view(const yoke_array* array) {
  return array != nullptr ? array->view : yoke_view{};
}

yoke_status yoke_array_used_on(yoke_array* array, const yoke_space* other) {
  return guarded("used_on", [&](const Call& call) {
    call.required("the array", array).bytes.used_on(call.exec(other));
  });
}
