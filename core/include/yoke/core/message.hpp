#pragma once

// Wording of errors. For compiled sources only: <sstream> is too slow for public headers.

#include <cstddef>
#include <sstream>
#include <string>
#include <string_view>

#include "yoke/core/config.hpp"
#include "yoke/core/error.hpp"

namespace yoke::detail {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class Kind = Error, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw Kind(join(parts...));
}

/// "3x4" for a matrix, "3" for a vector and "a scalar" for rank 0.
std::string shape_text(const Index* extents, int rank);

/// A size in the largest binary unit that fits, such as "1.5 GiB".
std::string bytes_text(std::size_t bytes);

/// The value of an environment variable, or an empty text.
std::string_view environment(const char* name);

}  // namespace yoke::detail
