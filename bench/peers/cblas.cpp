// Any CBLAS with 32-bit sizes, loaded at run time so that one build can face several.

#include <dlfcn.h>
#include <omp.h>

#include <array>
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

/// Uses the library's own call if it has a known one. Others take OpenMP's count.
void set_threads(void* library, int threads) {
  omp_set_num_threads(threads);
  for (const char* name : {"openblas_set_num_threads", "MKL_Set_Num_Threads"}) {
    if (auto* set = reinterpret_cast<void (*)(int)>(dlsym(library, name))) set(threads);
  }
}

template <class T>
using Gemm = void(int, int, int, int, int, int, T, const T*, int, const T*, int, T, T*, int);

/// A threaded loop of products, each on one thread.
template <class T>
std::function<void()> bind_batch(void* library, const Case& what, const Stage& stage) {
  set_threads(library, 1);
  const std::vector<int> sides = blas_sides(what.shape);
  return [gemm = routine<T, Gemm<T>>(library, "gemm"), threads = stage.exec().threads(),
          count = Index{sides[0]}, m = sides[1], n = sides[2], k = sides[3], a = stage.data<T>(0),
          b = stage.data<T>(1), c = stage.data<T>(2)] {
#pragma omp parallel for num_threads(threads) schedule(static)
    for (Index i = 0; i < count; ++i) {
      gemm(row_major, as_stored, as_stored, m, n, k, static_cast<T>(alpha), a + i * m * k, k,
           b + i * k * n, n, 0, c + i * m * n, n);
    }
  };
}

template <class T>
std::function<void()> bind(void* library, const Case& what, const Stage& stage) {
  using In = const T*;
  static constexpr T scalar = static_cast<T>(alpha);
  const std::vector<int> sides = blas_sides(what.shape);
  const auto at = [&stage](std::size_t n) { return stage.data<T>(n); };
  set_threads(library, stage.exec().threads());

  const std::string_view name = what.operation->name;
  const int m = sides[0];
  if (name == "axpy") {
    auto* axpy = routine<T, void(int, T, In, int, T*, int)>(library, "axpy");
    return [=, x = at(0), y = at(1)] { axpy(m, scalar, x, 1, y, 1); };
  }
  if (name == "dot") {
    auto* dot = routine<T, T(int, In, int, In, int)>(library, "dot");
    return [=, x = at(0), y = at(1), result = at(2)] { *result = dot(m, x, 1, y, 1); };
  }
  if (name == "norm2") {
    auto* norm2 = routine<T, T(int, In, int)>(library, "nrm2");
    return [=, x = at(0), result = at(1)] { *result = norm2(m, x, 1); };
  }
  if (name == "gemv" || name == "gemv_transposed") {
    auto* gemv =
        routine<T, void(int, int, int, int, T, In, int, In, int, T, T*, int)>(library, "gemv");
    const bool plain = name == "gemv";
    const int pitch = plain ? sides[1] : m;
    const int lines = plain ? m : sides[1];
    return [=, a = at(0), x = at(1), y = at(2)] {
      gemv(row_major, plain ? as_stored : transpose, lines, pitch, scalar, a, pitch, x, 1, 0, y, 1);
    };
  }
  if (name == "gemm") {
    return [gemm = routine<T, Gemm<T>>(library, "gemm"), m, n = sides[1], k = sides[2],
            ta = what.a_transposed, tb = what.b_transposed, beta = static_cast<T>(what.beta),
            a = at(0), b = at(1), c = at(2)] {
      gemm(row_major, ta ? transpose : as_stored, tb ? transpose : as_stored, m, n, k, scalar, a,
           ta ? m : k, b, tb ? k : n, beta, c, n);
    };
  }
  if (name == "gemm_batched") return bind_batch<T>(library, what, stage);
  return bind_mkl_sparse(library, what, stage);
}

/// "OpenBLAS 0.3.34 Zen" or "MKL 2026.1" where the library says so, and else its file's name.
std::string library_name(void* library, const std::string& file) {
  if (auto* get = reinterpret_cast<const char* (*)()>(dlsym(library, "openblas_get_config"))) {
    const std::string words = get();
    // It may take a virtual CPU for an older one, and would then be a weak peer.
    auto* core = reinterpret_cast<const char* (*)()>(dlsym(library, "openblas_get_corename"));
    return words.substr(0, words.find(' ', words.find(' ') + 1)) +
           (core != nullptr ? detail::join(" ", core()) : "");
  }
  if (auto* get =
          reinterpret_cast<void (*)(char*, int)>(dlsym(library, "MKL_Get_Version_String"))) {
    std::array<char, 256> text{};
    get(text.data(), static_cast<int>(text.size()) - 1);
    const std::string words = text.data();
    const std::size_t version = std::min(words.find_first_of("0123456789"), words.size());
    return "MKL " + words.substr(version, words.find_first_of(" -", version) - version);
  }
  return std::filesystem::path(file).filename();
}

/// Whether the library's threads are this program's own OpenMP team, which cannot slow itself.
bool shares_our_threads(void* library) {
  void* theirs = dlsym(library, "omp_get_thread_num");
  return theirs != nullptr && theirs == dlsym(RTLD_DEFAULT, "omp_get_thread_num");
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
          !shares_our_threads(handle)};
}

}  // namespace yoke::bench
