#include "element_types.hpp"

#include <algorithm>

namespace yoke::detail::python {
namespace {

struct KnownType {
  ElementType type;
  const char* name;
  const char* format;
};

constexpr KnownType known_types[] = {{element_type<double>, "float64", "d"},
                                     {element_type<float>, "float32", "f"},
                                     {element_type<std::int64_t>, "int64", "l"},
                                     {element_type<std::int32_t>, "int32", "i"},
                                     {element_type<std::uint64_t>, "uint64", "L"},
                                     {element_type<std::uint32_t>, "uint32", "I"},
                                     {element_type<std::int16_t>, "int16", "h"},
                                     {element_type<std::uint16_t>, "uint16", "H"},
                                     {element_type<std::int8_t>, "int8", "b"},
                                     {element_type<std::uint8_t>, "uint8", "B"},
                                     {element_type<bool>, "bool", "?"},
                                     {element_type<Float16>, "float16", "e"},
                                     {element_type<BFloat16>, "bfloat16", nullptr},
                                     {{ElementType::Kind::complex, 64}, "complex64", "Zf"},
                                     {{ElementType::Kind::complex, 128}, "complex128", "Zd"}};

const KnownType* find_type(ElementType type) {
  const KnownType* found = std::ranges::find(known_types, type, &KnownType::type);
  return found != std::end(known_types) ? found : nullptr;
}

}  // namespace

const char* name_of(ElementType type) {
  const KnownType* known = find_type(type);
  return known != nullptr ? known->name : nullptr;
}

const char* format_of(ElementType type) { return find_type(type)->format; }

std::optional<ElementType> type_of_format(std::string_view format, Index bytes) {
  // A long's size depends on the prefix.
  if (format == "l" || format == "q" || format == "n") format = bytes == 8 ? "l" : "i";
  if (format == "L" || format == "Q" || format == "N") format = bytes == 8 ? "L" : "I";
  for (const KnownType& known : known_types) {
    if (known.format != nullptr && format == known.format && known.type.bits == 8 * bytes)
      return known.type;
  }
  return std::nullopt;
}

ElementType element_type_of(const char* operation, TypeLike type) {
  const nb::str text(nb::getattr(type.object, "__name__", type.object));
  std::string_view name = text.c_str();
  if (name.starts_with("torch.")) name.remove_prefix(name.find('.') + 1);
  if (name == "float") name = "float64";
  if (name == "int") name = "int64";
  if (name == "complex") name = "complex128";
  std::string names;
  for (const KnownType& known : known_types) {
    if (name == known.name) return known.type;
    names += join(names.empty() ? "" : ", ", known.name);
  }
  fail<WrongType>(operation, ": dtype is ", text.c_str(), "; use one of ", names);
}

}  // namespace yoke::detail::python
