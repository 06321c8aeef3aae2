// Any CBLAS with 32-bit sizes, loaded at run time so that one build can face several.

#include <dlfcn.h>

#include <filesystem>
#include <limits>

#include "peer.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::fail;

// The values of CBLAS's enumerations.
constexpr int row_major = 101;
constexpr int as_stored = 111;
constexpr int transpose = 112;

template <class T, class Signature>
Signature* routine(void* library, const char* name) {
  const std::string symbol = detail::join("cblas_", sizeof(T) == 4 ? "s" : "d", name);
  void* address = dlsym(library, symbol.c_str());
  if (address == nullptr) fail("--blas: the library has no ", symbol, "; it must be a CBLAS");
  return reinterpret_cast<Signature*>(address);
}

template <class T>
std::function<void()> bind(void* library, const Case& what, const Stage& stage) {
  using In = const T*;
  static constexpr T scalar = static_cast<T>(alpha);
  const std::vector<int> sides = blas_sides(what.shape);
  const auto at = [&stage](std::size_t n) { return stage.data<T>(n); };

  const std::string_view name = what.operation->name;
  const int m = sides[0];
  if (name == "axpy") {
    auto* axpy = routine<T, void(int, T, In, int, T*, int)>(library, "axpy");
    return [=] { axpy(m, scalar, at(0), 1, at(1), 1); };
  }
  if (name == "dot") {
    auto* dot = routine<T, T(int, In, int, In, int)>(library, "dot");
    return [=] { *at(2) = dot(m, at(0), 1, at(1), 1); };
  }
  if (name == "norm2") {
    auto* norm2 = routine<T, T(int, In, int)>(library, "nrm2");
    return [=] { *at(1) = norm2(m, at(0), 1); };
  }
  if (name == "gemv" || name == "gemv_transposed") {
    auto* gemv =
        routine<T, void(int, int, int, int, T, In, int, In, int, T, T*, int)>(library, "gemv");
    const bool plain = name == "gemv";
    const int pitch = plain ? sides[1] : m;
    const int lines = plain ? m : sides[1];
    return [=] {
      gemv(row_major, plain ? as_stored : transpose, lines, pitch, scalar, at(0), pitch, at(1), 1,
           0, at(2), 1);
    };
  }
  if (name == "gemm") {
    auto* gemm = routine<T, void(int, int, int, int, int, int, T, In, int, In, int, T, T*, int)>(
        library, "gemm");
    return [=, n = sides[1], k = sides[2], a = what.a_transposed, b = what.b_transposed] {
      gemm(row_major, a ? transpose : as_stored, b ? transpose : as_stored, m, n, k, scalar, at(0),
           a ? m : k, at(1), b ? k : n, 0, at(2), n);
    };
  }
  return {};
}

/// "OpenBLAS 0.3.34" where the library says so, and else its file's name.
std::string library_name(void* library, const std::string& file) {
  auto* configuration = reinterpret_cast<const char* (*)()>(dlsym(library, "openblas_get_config"));
  if (configuration == nullptr) return std::filesystem::path(file).filename();
  const std::string words = configuration();
  return words.substr(0, words.find(' ', words.find(' ') + 1));
}

}  // namespace

std::vector<int> blas_sides(const Shape& shape) {
  std::vector<int> sides;
  for (const Index side : shape) {
    if (side > std::numeric_limits<int>::max()) {
      fail("--size: ", side, " does not fit a BLAS's 32-bit sizes");
    }
    sides.push_back(static_cast<int>(side));
  }
  return sides;
}

Peer load_cblas(const std::string& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);  // Never closed: it has threads.
  if (handle == nullptr) fail("--blas: ", dlerror());  // NOLINT(concurrency-mt-unsafe): one thread.
  return {library_name(handle, library),
          [handle](const Case& what, const Stage& stage) -> std::function<void()> {
            if (what.type != Type::f32 && what.type != Type::f64) return {};
            return (what.type == Type::f32 ? bind<float> : bind<double>)(handle, what, stage);
          },
          true};
}

}  // namespace yoke::bench
