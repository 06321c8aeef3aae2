#include <cublas_v2.h>

#include "euler/euler.hpp"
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
  static constexpr auto copy = cublasScopy;
  static constexpr auto scale = cublasSscal;
  static constexpr auto axpy = cublasSaxpy;
  static constexpr auto norm1 = cublasSasum;
  static constexpr auto argmax_abs = cublasIsamax;
  static constexpr auto dot = cublasSdot;
  static constexpr auto norm2 = cublasSnrm2;
  static constexpr auto gemv = cublasSgemv;
  static constexpr auto gemm = cublasSgemm;
  static constexpr auto gemm_batched = cublasSgemmStridedBatched;
  static constexpr auto factor_batched = cublasSgetrfBatched;
  static constexpr auto solve_batched = cublasSgetrsBatched;
};

template <>
struct Routines<double> {
  static constexpr auto copy = cublasDcopy;
  static constexpr auto scale = cublasDscal;
  static constexpr auto axpy = cublasDaxpy;
  static constexpr auto norm1 = cublasDasum;
  static constexpr auto argmax_abs = cublasIdamax;
  static constexpr auto dot = cublasDdot;
  static constexpr auto norm2 = cublasDnrm2;
  static constexpr auto gemv = cublasDgemv;
  static constexpr auto gemm = cublasDgemm;
  static constexpr auto gemm_batched = cublasDgemmStridedBatched;
  static constexpr auto factor_batched = cublasDgetrfBatched;
  static constexpr auto solve_batched = cublasDgetrsBatched;
};

cublasOperation_t operation_for(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

/// As yoke's run does, it starts with copies of the matrices and the sides.
template <class T>
std::function<void()> bind_systems(const Handle& handle, const Stage& stage, int count, int n) {
  const ExecutionSpace& exec = stage.exec();
  const auto factors = std::make_shared<Array<T>>(exec, Extents<1>(Index{count} * n * n));
  const auto pivots = std::make_shared<Array<int>>(exec, Extents<1>(Index{count} * n));
  const auto addresses = [&](T* first, Index apart) {
    std::vector<T*> each(count);
    for (Index i = 0; i < count; ++i) each[i] = first + i * apart;
    return std::make_shared<Array<T*>>(to_space(exec, view(each)));
  };
  const auto vector = [&](std::size_t number, Index size) {
    return view(stage.data<T>(number), size, MemorySpace::device);
  };
  return [=, matrices = vector(0, factors->size()), sides = vector(1, pivots->size()),
          x = vector(2, pivots->size()), status = stage.data<int>(3),
          each_matrix = addresses(factors->data(), Index{n} * n),
          each_x = addresses(stage.data<T>(2), n)] {
    copy(exec, matrices, *factors);
    copy(exec, sides, x);
    check(Routines<T>::factor_batched(handle.get(), n, each_matrix->data(), n, pivots->data(),
                                      status, count));
    int refused = 0;
    check(Routines<T>::solve_batched(handle.get(), CUBLAS_OP_T, n, 1, each_matrix->data(), n,
                                     pivots->data(), each_x->data(), n, &refused, count));
  };
}

// cuBLAS is column-major, so it sees every matrix transposed.
template <class T>
std::function<void()> bind_reals(const Handle& handle, const Case& what, const Stage& stage) {
  using Blas = Routines<T>;
  static constexpr T scalar = static_cast<T>(alpha);
  static constexpr T zero = 0;
  const std::vector<int> sides = blas_sides(what.shape);
  if (what.operation->name == "solve_batched")
    return bind_systems<T>(handle, stage, sides[0], sides[1]);
  const auto at = [&stage](std::size_t n) { return stage.data<T>(n); };
  const auto with = [&](cublasPointerMode_t mode, const auto& call) -> std::function<void()> {
    check(cublasSetPointerMode(handle.get(), mode));
    return [=] { check(call(handle.get())); };
  };

  const std::string_view name = what.operation->name;
  const int m = sides[0];
  if (name == "copy") {
    return with(CUBLAS_POINTER_MODE_HOST,
                [=](auto h) { return Blas::copy(h, m, at(0), 1, at(1), 1); });
  }
  if (name == "scale") {
    static constexpr T factor = static_cast<T>(scale_factor);
    return with(CUBLAS_POINTER_MODE_HOST,
                [=](auto h) { return Blas::scale(h, m, &factor, at(0), 1); });
  }
  if (name == "norm1") {
    return with(CUBLAS_POINTER_MODE_DEVICE,
                [=](auto h) { return Blas::norm1(h, m, at(0), 1, at(1)); });
  }
  if (name == "argmax_abs") {
    return with(CUBLAS_POINTER_MODE_DEVICE, [=, result = stage.data<int>(1)](auto h) {
      return Blas::argmax_abs(h, m, at(0), 1, result);
    });
  }
  if (name == "axpy") {
    return with(CUBLAS_POINTER_MODE_HOST,
                [=](auto h) { return Blas::axpy(h, m, &scalar, at(0), 1, at(1), 1); });
  }
  if (name == "dot" || name == "dot_to_host") {
    return with(name == "dot" ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST,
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
      const auto beta = static_cast<T>(what.beta);
      const bool a = what.a_transposed;
      const bool b = what.b_transposed;
      return Blas::gemm(h, operation_for(b), operation_for(a), n, m, k, &scalar, at(1), b ? k : n,
                        at(0), a ? m : k, &beta, at(2), n);
    });
  }
  if (name == "gemm_batched") {
    return with(CUBLAS_POINTER_MODE_HOST, [=, rows = sides[1], n = sides[2], k = sides[3]](auto h) {
      return Blas::gemm_batched(h, CUBLAS_OP_N, CUBLAS_OP_N, n, rows, k, &scalar, at(1), n,
                                Index{k} * n, at(0), k, Index{rows} * k, &zero, at(2), n,
                                Index{rows} * n, sides[0]);
    });
  }
  return {};
}

/// With sums in float.
std::function<void()> bind_halves(const Handle& handle, const Case& what, const Stage& stage) {
  static constexpr auto scalar = static_cast<float>(alpha);
  static constexpr float zero = 0;
  const cudaDataType type = what.type == Type::f16 ? CUDA_R_16F : CUDA_R_16BF;
  const std::vector<int> sides = blas_sides(what.shape);
  const auto at = [&stage](std::size_t n) { return stage.data<std::byte>(n); };
  check(cublasSetPointerMode(handle.get(), CUBLAS_POINTER_MODE_HOST));
  return
      [=, m = sides[0], n = sides[1], k = sides[2], a = what.a_transposed, b = what.b_transposed] {
        check(cublasGemmEx(handle.get(), operation_for(b), operation_for(a), n, m, k, &scalar,
                           at(1), type, b ? k : n, at(0), type, a ? m : k, &zero, at(2), type, n,
                           CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
      };
}

/// cuBLAS's index is an int, and counts from 1.
void restate(const Case& what, const Stage& stage) {
  if (what.operation->name != "argmax_abs") return;
  int found = 0;
  copy(stage.exec(), view(stage.data<int>(1), 1, MemorySpace::device), view(&found, 1));
  fill(stage.exec(), found - 1, view(stage.data<Index>(1), 1, MemorySpace::device));
}

}  // namespace

Peer cublas_peer(const ExecutionSpace& exec) {
  cublasHandle_t created = nullptr;
  check(cublasCreate(&created));
  const Handle handle(created, cublasDestroy);
  check(cublasSetStream(created, cuda_stream(exec)));
  const auto bind_any = [handle](const Case& what, const Stage& stage) {
    if (what.type == Type::f32) return bind_reals<float>(handle, what, stage);
    return (what.type == Type::f64 ? bind_reals<double> : bind_halves)(handle, what, stage);
  };
  return {"cuBLAS", bind_any, false, restate};
}

std::vector<Peer> gpu_peers(const ExecutionSpace& exec) {
  std::vector<Peer> peers{cublas_peer(exec),        cub_peer(),
                          curand_peer(exec),        plain_cuda_peer(),
                          cuda_euler_peer<false>(), cuda_euler_peer<true>()};
  for (const Peer& peer : cusparse_peers(exec)) peers.push_back(peer);
  return peers;
}

}  // namespace yoke::bench
