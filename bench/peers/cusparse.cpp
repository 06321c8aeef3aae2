// cuSPARSE's products, each preprocessed, and CG on its default one and cuBLAS.

#include <cublas_v2.h>
#include <cusparse.h>

#include <algorithm>
#include <limits>

#include "gpu_peers.hpp"

namespace yoke::bench {
namespace {

void check_status(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    detail::fail("cuSPARSE failed: ", cusparseGetErrorString(status));
}

void check_status(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    detail::fail("cuBLAS failed: ", cublasGetStatusString(status));
}

struct SparseLibraries {
  std::shared_ptr<cusparseContext> sparse;
  std::shared_ptr<cublasContext> dense;
};

template <class T>
constexpr cudaDataType cuda_type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;

template <class T>
View<T> staged_vector(const Stage& stage, std::size_t number, Index size) {
  return view(stage.data<T>(number), size, MemorySpace::device);
}

/// A matrix, with the arrays that it has besides the stage's.
template <class T>
struct DescribedMatrix {
  std::shared_ptr<cusparseSpMatDescr> description;
  Array<int> starts;
  Array<int> columns;
  Array<T> values;
};

/// Slices of 32 rows, padded. It has no description if that would double its size.
template <class T>
DescribedMatrix<T> in_slices(const Stage& stage, Index rows, const Array<int>& row_starts) {
  constexpr int height = 32;
  const ExecutionSpace& exec = stage.exec();
  const int* const of_row = row_starts.data();
  const Index entries = of_row[rows];
  std::vector<int> starts{0};
  for (Index first = 0; first < rows; first += height) {
    Index longest = 0;
    for (Index row = first; row < std::min(first + height, rows); ++row)
      longest = std::max<Index>(longest, of_row[row + 1] - of_row[row]);
    const Index end = starts.back() + longest * height;
    if (end > std::min<Index>(2 * entries, std::numeric_limits<int>::max())) return {};
    starts.push_back(static_cast<int>(end));
  }
  const auto old_columns = to_host(exec, staged_vector<int>(stage, 1, entries));
  const auto old_values = to_host(exec, staged_vector<T>(stage, 2, entries));
  std::vector<int> columns(starts.back(), -1);
  std::vector<T> values(starts.back());
  for (Index row = 0; row < rows; ++row) {
    for (Index e = of_row[row], at = starts[row / height] + row % height; e < of_row[row + 1];
         ++e, at += height) {
      columns[at] = old_columns.data()[e];
      values[at] = old_values.data()[e];
    }
  }
  DescribedMatrix<T> a{{},
                       to_space(exec, view(starts)),
                       to_space(exec, view(columns)),
                       to_space(exec, view(values))};
  cusparseSpMatDescr_t created = nullptr;
  check_status(cusparseCreateSlicedEll(&created, rows, rows, entries, starts.back(), height,
                                       a.starts.data(), a.columns.data(), a.values.data(),
                                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                       CUSPARSE_INDEX_BASE_ZERO, cuda_type<T>));
  a.description = {created, cusparseDestroySpMat};
  return a;
}

template <class T>
DescribedMatrix<T> describe_matrix(const Stage& stage, Index rows, cusparseSpMVAlg_t algorithm) {
  const auto row_starts = to_host(stage.exec(), staged_vector<int>(stage, 0, rows + 1));
  if (algorithm == CUSPARSE_SPMV_SELL_ALG1) return in_slices<T>(stage, rows, row_starts);
  cusparseSpMatDescr_t created = nullptr;
  check_status(cusparseCreateCsr(&created, rows, rows, row_starts.data()[rows], stage.data<int>(0),
                                 stage.data<int>(1), stage.data<T>(2), CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, cuda_type<T>));
  return {{created, cusparseDestroySpMat}, {}, {}, {}};
}

template <class T>
std::function<void()> bind_spmv(const SparseLibraries& libraries, const Stage& stage,
                                cusparseSpMVAlg_t algorithm, View<T> x, View<T> y) {
  static constexpr T one = 1;
  static constexpr T zero = 0;
  const auto a =
      std::make_shared<DescribedMatrix<T>>(describe_matrix<T>(stage, y.size(), algorithm));
  if (!a->description) return {};
  const auto describe = [](View<T> vector) {
    cusparseDnVecDescr_t created = nullptr;
    check_status(cusparseCreateDnVec(&created, vector.size(), vector.data(), cuda_type<T>));
    return std::shared_ptr<cusparseDnVecDescr>(created, cusparseDestroyDnVec);
  };
  const auto call = [=, from = describe(x), to = describe(y)](auto routine, auto last) {
    check_status(routine(libraries.sparse.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                         a->description.get(), from.get(), &zero, to.get(), cuda_type<T>, algorithm,
                         last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const auto workspace = std::make_shared<Array<std::byte>>(stage.exec(), Extents<1>(bytes));
  if (algorithm != CUSPARSE_SPMV_SELL_ALG1) call(cusparseSpMV_preprocess, workspace->data());
  return [=] { call(cusparseSpMV, workspace->data()); };
}

/// As NVIDIA's sample has it: the host waits for each dot product, and works the scalars out.
template <class T>
std::function<void()> bind_library_cg(const SparseLibraries& libraries, const Stage& stage, int n) {
  const auto vectors =
      std::make_shared<Array<T, 2>>(stage.exec(), Extents<2>(3, detail::round_up(n, 64)));
  const auto vector = [&](int number) { return View<T>(slice(*vectors, number, between(0, n))); };
  return [vectors, libraries, n, exec = stage.exec(), r = vector(0), p = vector(1), q = vector(2),
          multiply = bind_spmv(libraries, stage, CUSPARSE_SPMV_ALG_DEFAULT, vector(1), vector(2)),
          b = staged_vector<T>(stage, 3, n), x = staged_vector<T>(stage, 4, n)] {
    const auto call = [&](auto on_floats, auto on_doubles, auto... arguments) {
      check_status(std::get<sizeof(T) / 8>(std::pair(on_floats, on_doubles))(libraries.dense.get(),
                                                                             n, arguments...));
    };
    const auto dot = [&](View<T> u, View<T> v) {
      T result = 0;
      call(cublasSdot, cublasDdot, u.data(), 1, v.data(), 1, &result);
      return result;
    };
    const auto axpy = [&](T a, View<T> u, View<T> v) {
      call(cublasSaxpy, cublasDaxpy, &a, u.data(), 1, v.data(), 1);
    };
    fill(exec, 0, x);
    copy(exec, b, r);
    copy(exec, b, p);
    T rho = dot(r, r);
    const T enough = rho * std::numeric_limits<T>::epsilon() * std::numeric_limits<T>::epsilon();
    for (int done = 0; done < cg_iterations && rho > enough; ++done) {
      multiply();
      const T step = rho / dot(p, q);
      axpy(step, p, x);
      axpy(-step, q, r);
      const T before = std::exchange(rho, dot(r, r));
      const T beta = rho / before;
      call(cublasSscal, cublasDscal, &beta, p.data(), 1);
      axpy(1, r, p);
    }
  };
}

template <class T>
std::function<void()> bind_sparse_case(const SparseLibraries& libraries,
                                       cusparseSpMVAlg_t algorithm, const Case& what,
                                       const Stage& stage) {
  const std::string_view name = what.operation->name;
  const Index rows = what.shape[0];
  if (name == "cg" && algorithm == CUSPARSE_SPMV_ALG_DEFAULT)
    return bind_library_cg<T>(libraries, stage, static_cast<int>(rows));
  if (!name.starts_with("sparse_")) return {};
  return bind_spmv(libraries, stage, algorithm, staged_vector<T>(stage, 3, rows),
                   staged_vector<T>(stage, 4, rows));
}

}  // namespace

std::vector<Peer> cusparse_peers(const ExecutionSpace& exec) {
  cusparseHandle_t sparse = nullptr;
  cublasHandle_t dense = nullptr;
  check_status(cusparseCreate(&sparse));
  check_status(cublasCreate(&dense));
  const SparseLibraries libraries{{sparse, cusparseDestroy}, {dense, cublasDestroy}};
  check_status(cusparseSetStream(sparse, cuda_stream(exec)));
  check_status(cublasSetStream(dense, cuda_stream(exec)));
  const auto peer = [&](const char* name, cusparseSpMVAlg_t algorithm) {
    return Peer{name, [=](const Case& what, const Stage& stage) {
                  return (what.type == Type::f32
                              ? bind_sparse_case<float>
                              : bind_sparse_case<double>)(libraries, algorithm, what, stage);
                }};
  };
  return {peer("cuSPARSE", CUSPARSE_SPMV_ALG_DEFAULT),
          peer("cuSPARSE, CSR 1", CUSPARSE_SPMV_CSR_ALG1),
          peer("cuSPARSE, CSR 2", CUSPARSE_SPMV_CSR_ALG2),
          peer("cuSPARSE, sliced", CUSPARSE_SPMV_SELL_ALG1)};
}

}  // namespace yoke::bench
