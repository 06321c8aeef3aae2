// MKL's inspector-executor product, from a library that --blas has loaded.

#include <dlfcn.h>

#include "peer.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

// The values of mkl_spblas.h's enumerations.
constexpr int mkl_from_zero = 0;
constexpr int mkl_not_transposed = 10;

struct MklDescription {
  int type = 20;  // General, so that the other two are not read.
  int triangle = 40;
  int diagonal = 50;
};

template <class... Arguments>
void call_mkl(void* routine, Arguments... arguments) {
  const int status = reinterpret_cast<int (*)(Arguments...)>(routine)(arguments...);
  if (status != 0) detail::fail("--blas: a sparse call of MKL failed with status ", status);
}

template <class T>
std::function<void()> bind_inspected(void* library, int rows, const Stage& stage) {
  const auto find = [&](const std::string& name) {
    return dlsym(library, ("mkl_sparse_" + name).c_str());
  };
  const std::string type = sizeof(T) == 4 ? "s_" : "d_";
  if (find("optimize") == nullptr) return {};
  void* created = nullptr;
  int* const starts = stage.data<int>(0);
  call_mkl(find(type + "create_csr"), &created, mkl_from_zero, rows, rows, starts, starts + 1,
           stage.data<int>(1), stage.data<T>(2));
  const std::shared_ptr<void> a(created, reinterpret_cast<int (*)(void*)>(find("destroy")));
  constexpr int expected_calls = 100'000;
  call_mkl(find("set_mv_hint"), created, mkl_not_transposed, MklDescription{}, expected_calls);
  call_mkl(find("optimize"), created);
  return [a, multiply = find(type + "mv"), x = stage.data<T>(3), y = stage.data<T>(4)] {
    call_mkl(multiply, mkl_not_transposed, T{1}, a.get(), MklDescription{}, x, T{0}, y);
  };
}

}  // namespace

std::function<void()> bind_mkl_sparse(void* library, const Case& what, const Stage& stage) {
  if (!what.operation->name.starts_with("sparse_")) return {};
  const int rows = blas_sides(what.shape)[0];
  return (what.type == Type::f32 ? bind_inspected<float> : bind_inspected<double>)(library, rows,
                                                                                   stage);
}

}  // namespace yoke::bench
