#include "output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const char* option, const fs::path& file, int error) {
  detail::fail(option, ": cannot write ", file, ": ", std::generic_category().message(error));
}

/// A pipe or a device, such as /dev/stdout, is written in place.
bool is_special(const fs::path& file) { return fs::exists(file) && !fs::is_regular_file(file); }

}  // namespace

void check_writable(const char* option, const fs::path& file) {
  if (file.empty()) cannot_write(option, file, ENOENT);
  if (fs::is_directory(file)) cannot_write(option, file, EISDIR);
  if (fs::exists(file) && access(file.c_str(), W_OK) != 0) cannot_write(option, file, errno);
  if (is_special(file)) return;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path() / ".";
  if (access(folder.c_str(), W_OK) != 0) cannot_write(option, file, errno);
}

void replace_file(const char* option, const fs::path& file, std::string_view text) {
  const bool in_place = is_special(file);
  const fs::path target = in_place ? file : fs::weakly_canonical(file);
  const fs::path draft =
      in_place ? target : fs::path(detail::join(target.string(), ".", getpid(), ".part"));
  std::ofstream out(draft);
  out << text;
  out.close();
  if (!out) {
    const int error = errno;
    if (!in_place) fs::remove(draft);
    cannot_write(option, file, error);
  }
  if (!in_place) fs::rename(draft, target);
}

}  // namespace yoke::bench
