// yoke for C99 and later. The operations are those of the C++ library, with the same rules and
// bits.
//
// A function that can fail returns a yoke_status, and leaves its outputs untouched if it refuses
// its arguments. Work is queued, and may not have run on return, unless its comment says that it
// waits.

#ifndef YOKE_H
#define YOKE_H

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming, readability-redundant-void-arg)

#include <stdint.h>

#include "yoke/version.h"

// Lets C++ hold, and so refuse, any number that a C caller passes as an enumerator.
#ifdef __cplusplus
#define YOKE_DETAIL_ENUM(name) enum name : int
extern "C" {
#else
#define YOKE_DETAIL_ENUM(name) enum name
#endif

// Errors

typedef YOKE_DETAIL_ENUM(yoke_status){
    YOKE_OK = 0,
    YOKE_BAD_ARGUMENT = 1,   ///< Or a bad environment variable.
    YOKE_OUT_OF_MEMORY = 2,  ///< The space still works.
    YOKE_NO_GPU = 3,         ///< It is missing, or cannot run this build.
    YOKE_GPU_FAILURE = 4,    ///< CUDA refused a call, or a kernel faulted.
    YOKE_SYSTEM_FAILURE = 5,
} yoke_status;

/// Why this thread's latest failed call failed, or "". It lasts until the thread's next failure.
const char* yoke_message(void);

// Views

typedef YOKE_DETAIL_ENUM(yoke_type){
    YOKE_F32 = 1, YOKE_F64 = 2, YOKE_F16 = 3,  YOKE_BF16 = 4,
    YOKE_I32 = 5, YOKE_I64 = 6, YOKE_BYTE = 7,
} yoke_type;

typedef YOKE_DETAIL_ENUM(yoke_memory){
    YOKE_HOST = 0,
    YOKE_PINNED = 1,
    YOKE_UNIFIED = 2,
    YOKE_DEVICE = 3,
} yoke_memory;

typedef YOKE_DETAIL_ENUM(yoke_layout){YOKE_ROW_MAJOR = 0, YOKE_COLUMN_MAJOR = 1} yoke_layout;

#define YOKE_MAX_RANK 6

/// Elements that something else owns. You may fill one in yourself, starting from all zeros. Each
/// operation checks the views that it is given.
typedef struct yoke_view {
  void* data;         ///< The element whose subscripts are all 0.
  const char* label;  ///< For errors. May be null.
  yoke_type type;
  yoke_memory memory;
  int owner;  ///< Set by yoke for its own arrays, and else 0.
  int rank;
  int64_t extents[YOKE_MAX_RANK];
  int64_t strides[YOKE_MAX_RANK];  ///< In elements. They may be negative or 0.
} yoke_view;

/// Wrap the caller's dense memory. Only an operation's output is ever written.
yoke_view yoke_scalar(const void* data, yoke_type type, yoke_memory memory);
yoke_view yoke_vector(const void* data, yoke_type type, int64_t size, yoke_memory memory);

/// `pitch` is the distance in elements between rows, or between columns if it is column-major.
/// Every operation refuses a matrix in which those would overlap.
yoke_view yoke_matrix(const void* data, yoke_type type, int64_t rows, int64_t columns,
                      yoke_layout layout, int64_t pitch, yoke_memory memory);

/// Wraps memory of any rank. Null `strides` mean dense and row-major.
yoke_status yoke_wrap(const void* data, yoke_type type, int rank, const int64_t* extents,
                      const int64_t* strides, yoke_memory memory, yoke_view* view);

/// The same elements with the order of the dimensions reversed.
yoke_view yoke_transposed(yoke_view x);

/// Keeps the subscripts begin, begin + step and so on of one dimension, stopping before `end`.
yoke_status yoke_slice(yoke_view x, int dimension, int64_t begin, int64_t end, int64_t step,
                       yoke_view* part);

/// Fixes one subscript, which drops its dimension.
yoke_status yoke_pick(yoke_view x, int dimension, int64_t subscript, yoke_view* part);

// Spaces

/// A backend and one in-order queue. Several threads may use one at once.
typedef struct yoke_space yoke_space;

/// The name is serial, cpu[:threads], cuda[:device], sim or auto. Null means YOKE_BACKEND, or auto.
yoke_status yoke_space_select(const char* name, yoke_space** space);

/// A space on the caller's cudaStream_t, which must outlive it and its arrays.
yoke_status yoke_space_adopt_stream(void* stream, yoke_space** space);

/// Another queue on the same processor.
yoke_status yoke_space_new_queue(const yoke_space* space, yoke_space** other);

/// Takes null too. The space's arrays stay valid.
void yoke_space_free(yoke_space* space);

/// Such as "cpu:16" or "cuda:0". It lasts as long as the space, and is "" for null.
const char* yoke_space_name(const yoke_space* space);

/// Why auto passed a GPU over, or "".
const char* yoke_space_note(const yoke_space* space);

/// YOKE_DEVICE for a GPU, and else YOKE_HOST.
yoke_memory yoke_space_memory(const yoke_space* space);

/// The cudaStream_t behind a cuda space.
yoke_status yoke_space_stream(const yoke_space* space, void** stream);

/// Waits for all queued work.
yoke_status yoke_fence(const yoke_space* space);

/// Holds the space's later work back until the work now queued on `other` has run.
yoke_status yoke_wait_for(const yoke_space* space, const yoke_space* other);

/// Gives the pools' free blocks back to the system. Waits.
yoke_status yoke_release_cached_memory(const yoke_space* space);

// Arrays

/// Owns dense, zeroed elements.
typedef struct yoke_array yoke_array;

/// On serial and cpu, every `memory` gives host memory. The label may be null.
yoke_status yoke_array_create(const yoke_space* space, yoke_type type, int rank,
                              const int64_t* extents, yoke_layout layout, yoke_memory memory,
                              const char* label, yoke_array** array);

/// Takes null too. Work on the array's space may still be using it.
void yoke_array_free(yoke_array* array);

/// Valid until the array is freed. For null, a view that every operation refuses.
yoke_view yoke_array_view(const yoke_array* array);

/// Keeps the array's memory from reuse until `other` too has passed its free.
yoke_status yoke_array_used_on(yoke_array* array, const yoke_space* other);

// Any element type

/// Between any memory spaces and strides. It is done with host memory when it returns.
yoke_status yoke_copy(const yoke_space* space, yoke_view from, yoke_view to);

/// An integer type must hold the value exactly.
yoke_status yoke_fill(const yoke_space* space, double value, yoke_view x);

/// Moves unified memory to the GPU ahead of its use, or back if `towards` is YOKE_HOST.
yoke_status yoke_prefetch(const yoke_space* space, yoke_view x, yoke_memory towards);

// YOKE_F32 or YOKE_F64, the same for all operands. Scalars are rounded to that type.

/// x = a·x
yoke_status yoke_scale(const yoke_space* space, double a, yoke_view x);
/// z = x + y
yoke_status yoke_add(const yoke_space* space, yoke_view x, yoke_view y, yoke_view z);
/// z = x·y
yoke_status yoke_multiply(const yoke_space* space, yoke_view x, yoke_view y, yoke_view z);
/// y = a·x + y
yoke_status yoke_axpy(const yoke_space* space, double a, yoke_view x, yoke_view y);
/// y = a·x + b·y
yoke_status yoke_axpby(const yoke_space* space, double a, yoke_view x, double b, yoke_view y);
/// z = a·x + y
yoke_status yoke_triad(const yoke_space* space, double a, yoke_view x, yoke_view y, yoke_view z);

/// These wait. A float's result is widened exactly.
yoke_status yoke_sum(const yoke_space* space, yoke_view x, double* result);
yoke_status yoke_dot(const yoke_space* space, yoke_view x, yoke_view y, double* result);
yoke_status yoke_norm1(const yoke_space* space, yoke_view x, double* result);
yoke_status yoke_norm2(const yoke_space* space, yoke_view x, double* result);
yoke_status yoke_norm_max(const yoke_space* space, yoke_view x, double* result);
yoke_status yoke_minimum(const yoke_space* space, yoke_view x, double* result);
yoke_status yoke_maximum(const yoke_space* space, yoke_view x, double* result);
yoke_status yoke_argmax_abs(const yoke_space* space, yoke_view x, int64_t* result);

/// Queued. `out` has x's type, and its shape without the dimension `axis`, which counts from 0.
yoke_status yoke_sum_along(const yoke_space* space, int axis, yoke_view x, yoke_view out);

/// These are queued. `result` has rank 0 and x's type, or YOKE_I64 for an index.
yoke_status yoke_sum_into(const yoke_space* space, yoke_view x, yoke_view result);
yoke_status yoke_dot_into(const yoke_space* space, yoke_view x, yoke_view y, yoke_view result);
yoke_status yoke_norm1_into(const yoke_space* space, yoke_view x, yoke_view result);
yoke_status yoke_norm2_into(const yoke_space* space, yoke_view x, yoke_view result);
yoke_status yoke_norm_max_into(const yoke_space* space, yoke_view x, yoke_view result);
yoke_status yoke_minimum_into(const yoke_space* space, yoke_view x, yoke_view result);
yoke_status yoke_maximum_into(const yoke_space* space, yoke_view x, yoke_view result);
yoke_status yoke_argmax_abs_into(const yoke_space* space, yoke_view x, yoke_view result);

/// Exact until their one rounding. The first two wait, and the others are queued.
yoke_status yoke_exact_sum(const yoke_space* space, yoke_view x, double* result);
yoke_status yoke_exact_dot(const yoke_space* space, yoke_view x, yoke_view y, double* result);
yoke_status yoke_exact_sum_into(const yoke_space* space, yoke_view x, yoke_view result);
yoke_status yoke_exact_dot_into(const yoke_space* space, yoke_view x, yoke_view y,
                                yoke_view result);

/// From 0 to below 1, and with mean 0 and variance 1. The last subscript counts fastest.
yoke_status yoke_fill_uniform(const yoke_space* space, uint64_t seed, yoke_view x);
yoke_status yoke_fill_normal(const yoke_space* space, uint64_t seed, yoke_view x);

/// YOKE_FAST gives up the same bits of a product of floats, for tensor-core speed.
typedef YOKE_DETAIL_ENUM(yoke_math){YOKE_EXACT = 0, YOKE_FAST = 1} yoke_math;

/// y = alpha·A·x + beta·y
yoke_status yoke_gemv(const yoke_space* space, double alpha, yoke_view a, yoke_view x, double beta,
                      yoke_view y);
/// C = alpha·A·B + beta·C. A and B may also hold 16-bit numbers, and C then those or floats.
yoke_status yoke_gemm(const yoke_space* space, double alpha, yoke_view a, yoke_view b, double beta,
                      yoke_view c, yoke_math math);
/// C = A·B
yoke_status yoke_matmul(const yoke_space* space, yoke_view a, yoke_view b, yoke_view c);
/// yoke_gemm for each first subscript of operands of rank 3.
yoke_status yoke_gemm_batched(const yoke_space* space, double alpha, yoke_view a, yoke_view b,
                              double beta, yoke_view c);

typedef YOKE_DETAIL_ENUM(yoke_boundary){
    YOKE_ZERO = 0,
    YOKE_NEAREST = 1,
    YOKE_WRAP = 2,
} yoke_boundary;

/// In one dimension or two.
yoke_status yoke_convolve(const yoke_space* space, yoke_view filter, yoke_view x, yoke_view y,
                          yoke_boundary boundary);

/// A view of a sparse matrix in compressed rows.
typedef struct yoke_csr yoke_csr;

/// Takes three dense vectors, which must outlive the matrix. The positions are YOKE_I32 or
/// YOKE_I64, and count from `first`, which is 0 or 1. It checks them and waits, so they must not
/// change later.
yoke_status yoke_csr_create(const yoke_space* space, int64_t rows, int64_t columns,
                            yoke_view row_starts, yoke_view column_indices, yoke_view values,
                            int first, yoke_csr** matrix);

/// Takes null too.
void yoke_csr_free(yoke_csr* matrix);

/// y = alpha·A·x + beta·y
yoke_status yoke_spmv(const yoke_space* space, double alpha, const yoke_csr* a, yoke_view x,
                      double beta, yoke_view y);

/// LU with partial pivoting on [count, n, n] and [count, n], in place. The status is a vector of
/// YOKE_I32 or YOKE_I64: 0, or the number of a pivot that is 0 or NaN, and then the side stays.
yoke_status yoke_solve_batched(const yoke_space* space, yoke_view matrices, yoke_view sides,
                               yoke_view status);

// Sparse matrices that own their entries. Making one, or writing it, waits.

typedef struct yoke_sparse yoke_sparse;

yoke_status yoke_sparse_from_csr(const yoke_space* space, const yoke_csr* csr,
                                 yoke_sparse** matrix);

/// Places count from `first`, which is 0 or 1. The values of one place are added in their order.
yoke_status yoke_sparse_from_triplets(const yoke_space* space, int64_t rows, int64_t columns,
                                      yoke_view row_of, yoke_view column_of, yoke_view values,
                                      int first, yoke_sparse** matrix);

/// The type is YOKE_F32 or YOKE_F64.
yoke_status yoke_read_matrix_market(const yoke_space* space, const char* path, yoke_type type,
                                    yoke_sparse** matrix);
yoke_status yoke_write_matrix_market(const yoke_space* space, const yoke_sparse* matrix,
                                     const char* path);

/// Takes null too.
void yoke_sparse_free(yoke_sparse* matrix);

/// Each is 0 for null.
int64_t yoke_sparse_rows(const yoke_sparse* matrix);
int64_t yoke_sparse_columns(const yoke_sparse* matrix);
int64_t yoke_sparse_entries(const yoke_sparse* matrix);

/// New values, in the order of the CSR or the triplets that made the matrix.
yoke_status yoke_sparse_set_values(const yoke_space* space, yoke_sparse* matrix, yoke_view values);

/// y = alpha·A·x + beta·y
yoke_status yoke_sparse_multiply(const yoke_space* space, double alpha, const yoke_sparse* a,
                                 yoke_view x, double beta, yoke_view y);

// Solvers. They start from x, leave the answer there, and wait. A solve that fails is no error: its
// report says why.

typedef YOKE_DETAIL_ENUM(yoke_method){YOKE_CG = 0, YOKE_BICGSTAB = 1, YOKE_GMRES = 2} yoke_method;

typedef YOKE_DETAIL_ENUM(yoke_preconditioner){
    YOKE_NO_PRECONDITIONER = 0,
    YOKE_JACOBI = 1,
    YOKE_BLOCK_JACOBI = 2,
    YOKE_CHEBYSHEV = 3,
} yoke_preconditioner;

typedef YOKE_DETAIL_ENUM(yoke_outcome){
    YOKE_CONVERGED = 0,  YOKE_ITERATION_LIMIT = 1, YOKE_BREAKDOWN = 2,
    YOKE_STAGNATION = 3, YOKE_NOT_FINITE = 4,      YOKE_CANCELLED = 5,
} yoke_outcome;

typedef struct yoke_solver_options {
  yoke_method method;
  yoke_preconditioner preconditioner;  ///< It is made anew for each solve.
  double tolerance;                    ///< For ‖b − A·x‖ / ‖b‖.
  int64_t max_iterations;
  int restart;     ///< Of GMRES.
  int block_rows;  ///< Of block-Jacobi.
  int degree;      ///< Of Chebyshev.
  int progress_interval;
  int (*progress)(void* context, int64_t iterations, double residual);  ///< Or null. 0 cancels.
  void* context;                                                        ///< For every callback.
} yoke_solver_options;

typedef struct yoke_solver_report {
  yoke_outcome outcome;
  int64_t iterations;
  double residual;  ///< ‖b − A·x‖ / ‖b‖, computed anew from the final x.
} yoke_solver_report;

/// CG with no preconditioner, and C++'s defaults.
yoke_solver_options yoke_solver_defaults(void);

/// Such as "converged" or "breakdown".
const char* yoke_outcome_name(yoke_outcome outcome);

yoke_status yoke_solve(const yoke_space* space, const yoke_sparse* a, yoke_view b, yoke_view x,
                       yoke_solver_options options, yoke_solver_report* report);

/// Queues to = A·from on the space. Any result but YOKE_OK fails the solve.
typedef yoke_status (*yoke_operator)(void* context, yoke_view from, yoke_view to);

/// The same with no matrix. `precondition` may be null, and the options must name no
/// preconditioner.
yoke_status yoke_solve_operator(const yoke_space* space, yoke_operator multiply,
                                yoke_operator precondition, yoke_view b, yoke_view x,
                                yoke_solver_options options, yoke_solver_report* report);

// Sorts and indices. Keys are vectors of YOKE_F32, YOKE_F64, YOKE_I32 or YOKE_I64. Indices are
// vectors of the last two, and count from `first`, which is 0 or 1. One that is out of range fails
// the call, or on a GPU the space's next wait.

/// Stable and ascending, with −0 before +0 and NaNs last.
yoke_status yoke_sort(const yoke_space* space, yoke_view keys);
/// Moves each row of `values`, which may have any type, with its key.
yoke_status yoke_sort_with_values(const yoke_space* space, yoke_view keys, yoke_view values);
/// Sets `order` to the indices of the keys in sorted order.
yoke_status yoke_argsort(const yoke_space* space, yoke_view keys, yoke_view order, int first);

/// Lists the indices of each cell in `order`, from `starts[c]` to below `starts[c + 1]`.
yoke_status yoke_bin(const yoke_space* space, yoke_view cell_of, yoke_view starts, yoke_view order,
                     int first);

/// Row i of `to` becomes row `order[i]` of `from`. Both have any one type.
yoke_status yoke_gather(const yoke_space* space, yoke_view order, yoke_view from, yoke_view to,
                        int first);

/// Writes the indices at which `mask`, a vector of integers, is not 0, and counts them. Waits.
yoke_status yoke_compact(const yoke_space* space, yoke_view mask, yoke_view indices, int first,
                         int64_t* count);

/// Sets `sums[c]` to the total of the `terms[i]` for which `cell_of[i]` is c, as a ScatterSum does.
yoke_status yoke_scatter_sum(const yoke_space* space, yoke_view cell_of, yoke_view terms,
                             double largest_term, yoke_view sums, int first);

// The same operations with each scalar in a view of rank 0, such as a queued reduction's result. It
// is read when the operation runs, or during the call if it is in host memory.

yoke_status yoke_fill_indirect(const yoke_space* space, yoke_view value, yoke_view x);
yoke_status yoke_scale_indirect(const yoke_space* space, yoke_view a, yoke_view x);
yoke_status yoke_axpy_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view y);
yoke_status yoke_axpby_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view b,
                                yoke_view y);
yoke_status yoke_triad_indirect(const yoke_space* space, yoke_view a, yoke_view x, yoke_view y,
                                yoke_view z);
yoke_status yoke_gemv_indirect(const yoke_space* space, yoke_view alpha, yoke_view a, yoke_view x,
                               yoke_view beta, yoke_view y);
yoke_status yoke_gemm_indirect(const yoke_space* space, yoke_view alpha, yoke_view a, yoke_view b,
                               yoke_view beta, yoke_view c, yoke_math math);
yoke_status yoke_gemm_batched_indirect(const yoke_space* space, yoke_view alpha, yoke_view a,
                                       yoke_view b, yoke_view beta, yoke_view c);
yoke_status yoke_spmv_indirect(const yoke_space* space, yoke_view alpha, const yoke_csr* a,
                               yoke_view x, yoke_view beta, yoke_view y);
yoke_status yoke_sparse_multiply_indirect(const yoke_space* space, yoke_view alpha,
                                          const yoke_sparse* a, yoke_view x, yoke_view beta,
                                          yoke_view y);

#ifdef __cplusplus
}
#endif

#undef YOKE_DETAIL_ENUM

// NOLINTEND(modernize-use-using, readability-identifier-naming, readability-redundant-void-arg)

#endif
