#include "yoke/core/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <optional>
#include <system_error>

#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const char* origin, const fs::path& file, int error) {
  fail(origin, ": cannot write ", file, ": ", std::generic_category().message(error));
}

/// A pipe or a device is written in place.
bool is_special(const fs::path& file) { return fs::exists(file) && !fs::is_regular_file(file); }

/// The descriptor by which this process writes to the file already, as /dev/stdout names a log that
/// the shell has opened.
std::optional<int> open_descriptor(const fs::path& file) {
  struct stat wanted{};
  if (stat(file.c_str(), &wanted) != 0) return std::nullopt;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = std::stoi(entry.path().filename());
    struct stat found{};
    if (fstat(descriptor, &found) == 0 && found.st_dev == wanted.st_dev &&
        found.st_ino == wanted.st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return descriptor;
    }
  }
  return std::nullopt;
}

/// Where a chain of links ends, whether or not a file is there yet.
fs::path link_target(fs::path file) {
  constexpr int most_links = 40;  // Linux's limit.
  for (int link = 0; link < most_links && fs::is_symlink(file); ++link) {
    file = file.parent_path() / fs::read_symlink(file);
  }
  return fs::absolute(file);
}

/// Writes all of the text, and closes the descriptor, which may be −1. Returns 0 or an errno.
int write_and_close(int descriptor, std::string_view text) {
  std::FILE* out = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
  if (out == nullptr) return errno;
  const int error = std::fwrite(text.data(), 1, text.size(), out) == text.size() ? 0 : errno;
  return std::fclose(out) == 0 ? error : errno;
}

int write_in_place(const fs::path& file, std::string_view text) {
  return write_and_close(open(file.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC), text);
}

/// Gives a draft the old file's owner and mode. False if the draft could not stand in for it.
bool make_alike(const fs::path& draft, const fs::path& file, const struct stat& old) {
  return old.st_nlink == 1 && getxattr(file.c_str(), "system.posix_acl_access", nullptr, 0) <= 0 &&
         chown(draft.c_str(), old.st_uid, old.st_gid) == 0 &&
         chmod(draft.c_str(), old.st_mode & ALLPERMS) == 0;
}

int write_through_draft(const fs::path& file, std::string_view text) {
  struct stat old{};
  const bool exists = stat(file.c_str(), &old) == 0;
  static std::atomic<unsigned> drafts;
  const fs::path draft = file.parent_path() / join(".yoke-", getpid(), "-", drafts++, ".part");
  unlink(draft.c_str());
  int error = write_and_close(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                   exists ? S_IRUSR | S_IWUSR : DEFFILEMODE),
                              text);
  if (error == 0 && exists && !make_alike(draft, file, old)) {
    unlink(draft.c_str());  // It has shown that there is room.
    return write_in_place(file, text);
  }
  if (error == 0 && rename(draft.c_str(), file.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

}  // namespace

void check_writable(const char* origin, const fs::path& file) {
  if (file.empty()) cannot_write(origin, file, ENOENT);
  if (fs::is_directory(file)) cannot_write(origin, file, EISDIR);
  if (open_descriptor(file)) return;
  if (fs::exists(file) && access(file.c_str(), W_OK) != 0) cannot_write(origin, file, errno);
  if (is_special(file)) return;
  const fs::path folder = link_target(file).parent_path() / ".";
  if (access(folder.c_str(), W_OK) != 0) cannot_write(origin, file, errno);
}

void replace_file(const char* origin, const fs::path& file, std::string_view text) {
  const std::optional<int> descriptor = open_descriptor(file);
  const int error = descriptor         ? write_and_close(dup(*descriptor), text)
                    : is_special(file) ? write_in_place(file, text)
                                       : write_through_draft(link_target(file), text);
  if (error != 0) cannot_write(origin, file, error);
}

}  // namespace yoke::detail
