#pragma once

#include <optional>
#include <string_view>

#include "python.hpp"
#include "yoke/detail/python_bridge.hpp"

namespace yoke::detail::python {

/// NumPy's name, such as "float64". Null for a type that yoke lacks.
const char* name_of(ElementType type);

/// The format that Python's buffers have for it. Null if there is none.
const char* format_of(ElementType type);

/// The type of a buffer's items, whose format has no prefix for the byte order.
std::optional<ElementType> type_of_format(std::string_view format, Index bytes);

/// Takes a name, or a type of Python, NumPy, PyTorch, CuPy or JAX.
ElementType element_type_of(const char* operation, TypeLike type);

/// Calls `work` with a value of the C++ type. Returns false, with no call, for a complex one.
template <class Work>
bool with_element(ElementType type, const Work& work) {
  const auto is = [&]<class... T>(T...) {
    return ((type == element_type<T> && (work(T{}), true)) || ...);
  };
  return is(double{}, float{}, Float16{}, BFloat16{}, bool{}, std::int8_t{}, std::int16_t{},
            std::int32_t{}, std::int64_t{}, std::uint8_t{}, std::uint16_t{}, std::uint32_t{},
            std::uint64_t{});
}

}  // namespace yoke::detail::python
