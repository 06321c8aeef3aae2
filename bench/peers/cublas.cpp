#include <cublas_v2.h>

#include "gpu_peers.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using Handle = std::shared_ptr<cublasContext>;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    detail::fail("cuBLAS failed: ", cublasGetStatusString(status));
  }
}

/// The routines for T, with 32-bit sizes: those are the ones that NVIDIA tunes.
template <class T>
struct Routines;

template <>
struct Routines<float> {
  static constexpr auto axpy = cublasSaxpy;
  static constexpr auto dot = cublasSdot;
  static constexpr auto norm2 = cublasSnrm2;
  static constexpr auto gemv = cublasSgemv;
  static constexpr auto gemm = cublasSgemm;
};

template <>
struct Routines<double> {
  static constexpr auto axpy = cublasDaxpy;
  static constexpr auto dot = cublasDdot;
  static constexpr auto norm2 = cublasDnrm2;
  static constexpr auto gemv = cublasDgemv;
  static constexpr auto gemm = cublasDgemm;
};

// cuBLAS is column-major, so it sees every matrix transposed.
template <class T>
std::function<void()> bind(const Handle& handle, const Case& what, const Stage& stage) {
  using Blas = Routines<T>;
  static constexpr T scalar = static_cast<T>(alpha);
  static constexpr T zero = 0;
  const std::vector<int> sides = blas_sides(what.shape);
  const auto at = [&stage](std::size_t n) { return stage.data<T>(n); };
  const auto with = [&](cublasPointerMode_t mode, auto call) -> std::function<void()> {
    check(cublasSetPointerMode(handle.get(), mode));
    return [=] { check(call(handle.get())); };
  };

  const std::string_view name = what.operation->name;
  const int m = sides[0];
  if (name == "axpy") {
    return with(CUBLAS_POINTER_MODE_HOST,
                [=](auto h) { return Blas::axpy(h, m, &scalar, at(0), 1, at(1), 1); });
  }
  if (name == "dot") {
    return with(CUBLAS_POINTER_MODE_DEVICE,
                [=](auto h) { return Blas::dot(h, m, at(0), 1, at(1), 1, at(2)); });
  }
  if (name == "norm2") {
    return with(CUBLAS_POINTER_MODE_DEVICE,
                [=](auto h) { return Blas::norm2(h, m, at(0), 1, at(1)); });
  }
  if (name == "gemv" || name == "gemv_transposed") {
    const bool plain = name == "gemv";
    const int pitch = plain ? sides[1] : m;
    const int lines = plain ? m : sides[1];
    return with(CUBLAS_POINTER_MODE_HOST, [=](auto h) {
      return Blas::gemv(h, plain ? CUBLAS_OP_T : CUBLAS_OP_N, pitch, lines, &scalar, at(0), pitch,
                        at(1), 1, &zero, at(2), 1);
    });
  }
  if (name == "gemm") {
    return with(CUBLAS_POINTER_MODE_HOST, [=, n = sides[1], k = sides[2]](auto h) {
      return Blas::gemm(h, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &scalar, at(1), n, at(0), k, &zero,
                        at(2), n);
    });
  }
  return {};
}

}  // namespace

Peer cublas_peer(const ExecutionSpace& exec) {
  cublasHandle_t created = nullptr;
  check(cublasCreate(&created));
  const Handle handle(created, cublasDestroy);
  check(cublasSetStream(created, cuda_stream(exec)));
  return {"cuBLAS", [handle](const Case& what, const Stage& stage) {
            return (what.type == Type::f32 ? bind<float> : bind<double>)(handle, what, stage);
          }};
}

std::vector<Peer> gpu_peers(const ExecutionSpace& exec) {
  return {cublas_peer(exec), cub_peer(), plain_cuda_peer()};
}

}  // namespace yoke::bench
