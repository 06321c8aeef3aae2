#pragma once

#include <filesystem>
#include <string_view>

namespace yoke::bench {

/// Throws now, before anything is measured, if the file that `option` names could not be written.
void check_writable(const char* option, const std::filesystem::path& file);

/// An existing file is replaced only by a complete one, and keeps its owner, mode and links. One
/// that the process has open for writing, such as its standard output, is continued instead.
void replace_file(const char* option, const std::filesystem::path& file, std::string_view text);

}  // namespace yoke::bench
