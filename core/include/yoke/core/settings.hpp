#pragma once

// yoke's own environment variables. Letter case, and spaces around a value, do not matter.

#include <initializer_list>
#include <string>
#include <string_view>

namespace yoke::detail {

/// In lower case, and empty if it is not set.
std::string setting(const char* name);

/// One of the `words`, by default the first. Throws for any other, with `prefix` before the
/// message.
std::string_view chosen_word(const char* prefix, const char* name,
                             std::initializer_list<std::string_view> words);

/// False if it is not set, or is a word such as 0, off, no or false.
bool is_switched_on(const char* name);

}  // namespace yoke::detail
