#include "handlers.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// These make the linker export a program's own.
// NOLINTBEGIN(readability-identifier-naming): BLAS fixes the names.
extern "C" {
[[gnu::weak]] void xerbla_(const char* name, const int* position, std::size_t length);
[[gnu::weak]] void cblas_xerbla(int position, const char* name, const char* format, ...);
[[gnu::weak]] extern int RowMajorStrg;
}
// NOLINTEND(readability-identifier-naming)

namespace yoke::detail::blas {
namespace {

/// In the order of loading.
std::vector<std::string> loaded_libraries() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &names);
  return names;
}

/// A symbol of a loaded library or of what that depends on, or null.
void* symbol_in(const std::string& library, const char* name) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  void* symbol = dlsym(handle, name);
  dlclose(handle);
  return symbol;
}

/// The symbol that the caller's own BLAS would find. A module that was opened with RTLD_LOCAL, as
/// Python opens NumPy, keeps its symbols to itself and to the libraries that it brought in.
template <class T>
T* find(T* linked, const char* name, const void* caller) {
  if (linked != nullptr) return linked;
  if (void* global = dlsym(RTLD_DEFAULT, name)) return reinterpret_cast<T*>(global);
  Dl_info calling{};
  dladdr(caller, &calling);
  void* first = nullptr;  // After a tail call, the caller's module is not known.
  for (const std::string& library : loaded_libraries()) {
    void* symbol = symbol_in(library, name);
    if (symbol == nullptr) continue;
    const bool has_caller = (calling.dli_fname != nullptr && library == calling.dli_fname) ||
                            (calling.dli_sname != nullptr &&
                             symbol_in(library, calling.dli_sname) == calling.dli_saddr);
    if (has_caller) return reinterpret_cast<T*>(symbol);
    if (first == nullptr) first = symbol;
  }
  return reinterpret_cast<T*>(first);
}

[[noreturn]] void stop() {
  std::exit(EXIT_FAILURE);  // NOLINT(concurrency-mt-unsafe): the reference stops too.
}

}  // namespace

void report_to_xerbla(std::string_view name, int position, const void* caller) {
  if (auto* handler = find(xerbla_, "xerbla_", caller))
    return handler(name.data(), &position, name.size());
  std::fprintf(stderr, " ** On entry to %s parameter number %2d had an illegal value\n",
               std::string(name.substr(0, name.find(' '))).c_str(), position);
  stop();
}

void report_to_cblas_xerbla(const char* name, int position, const void* caller) {
  if (auto* handler = find(cblas_xerbla, "cblas_xerbla", caller)) {
    // Else the reference's handler renumbers.
    if (int* row_major = find(&RowMajorStrg, "RowMajorStrg", caller)) *row_major = 0;
    return handler(position, name, "");
  }
  // OpenBLAS's CBLAS reports there, so that is the one that its users define.
  if (auto* handler = find(xerbla_, "xerbla_", caller))
    return handler(name, &position, std::strlen(name));
  std::fprintf(stderr, "Parameter %d to routine %s was incorrect\n", position, name);
  stop();
}

}  // namespace yoke::detail::blas
