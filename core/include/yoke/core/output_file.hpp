#pragma once

// Writing a file whole. For compiled sources only. An error starts with `origin`.

#include <filesystem>
#include <string_view>

namespace yoke::detail {

/// Throws now, before any work, if the file could not be written.
void check_writable(const char* origin, const std::filesystem::path& file);

/// An existing file is replaced only by a complete one, and keeps its owner, mode and links. One
/// that the process has open for writing, such as its standard output, is continued instead.
void replace_file(const char* origin, const std::filesystem::path& file, std::string_view text);

}  // namespace yoke::detail
