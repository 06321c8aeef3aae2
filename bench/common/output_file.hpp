#pragma once

#include <filesystem>
#include <string_view>

namespace yoke::bench {

/// Throws now, before anything is measured, if the file that `option` names could not be written.
void check_writable(const char* option, const std::filesystem::path& file);

/// An existing file is replaced only by a complete one.
void replace_file(const char* option, const std::filesystem::path& file, std::string_view text);

}  // namespace yoke::bench
