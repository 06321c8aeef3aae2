!> yoke for Fortran. The procedures take native arrays and sections where they lie.
module yoke
  use yoke_detail_spaces
  use yoke_detail_storage_i32
  use yoke_detail_storage_i64
  use yoke_detail_storage_f32
  use yoke_detail_storage_f64
  use yoke_detail_vector_f32
  use yoke_detail_vector_f64
  use yoke_detail_reductions_f32
  use yoke_detail_reductions_f64
  use yoke_detail_matrix_f32
  use yoke_detail_matrix_f64
  use yoke_detail_solvers
  use yoke_detail_solvers_f32
  use yoke_detail_solvers_f64
  use yoke_detail_particles_i32
  use yoke_detail_particles_i64
  use yoke_detail_particles_f32
  use yoke_detail_particles_f64
  use yoke_detail_i32_by_i32
  use yoke_detail_i32_by_i64
  use yoke_detail_i64_by_i32
  use yoke_detail_i64_by_i64
  use yoke_detail_f32_by_i32
  use yoke_detail_f32_by_i64
  use yoke_detail_f64_by_i32
  use yoke_detail_f64_by_i64
  implicit none
  private

  public :: yoke_ok, yoke_bad_argument, yoke_out_of_memory, yoke_no_gpu, yoke_gpu_failure, yoke_system_failure
  public :: yoke_host, yoke_pinned, yoke_unified, yoke_device, yoke_zero, yoke_nearest, yoke_wrap, yoke_exact, yoke_fast
  public :: yoke_space, yoke_select_space, yoke_name, yoke_memory, yoke_fence, yoke_free
  public :: yoke_allocate, yoke_deallocate, yoke_copy, yoke_fill, yoke_prefetch
  public :: yoke_scale, yoke_add, yoke_multiply, yoke_axpy, yoke_axpby, yoke_triad, yoke_convolve
  public :: yoke_sum, yoke_dot, yoke_norm1, yoke_norm2, yoke_norm_max, yoke_minimum, yoke_maximum, yoke_argmax_abs
  public :: yoke_sum_into, yoke_dot_into, yoke_norm1_into, yoke_norm2_into, yoke_norm_max_into
  public :: yoke_minimum_into, yoke_maximum_into, yoke_sum_along
  public :: yoke_exact_sum, yoke_exact_dot, yoke_exact_sum_into, yoke_exact_dot_into, yoke_fill_uniform, yoke_fill_normal
  public :: yoke_sort, yoke_sort_with_values, yoke_argsort, yoke_bin, yoke_gather, yoke_compact, yoke_scatter_sum
  public :: yoke_gemv, yoke_gemm, yoke_matmul, yoke_gemm_batched, yoke_csr, yoke_csr_create, yoke_spmv, yoke_solve_batched
  public :: yoke_sparse, yoke_sparse_create, yoke_read_matrix_market, yoke_write_matrix_market, yoke_set_values
  public :: yoke_rows, yoke_columns, yoke_entries, yoke_solve, yoke_solver_options, yoke_solver_report
  public :: yoke_cg, yoke_bicgstab, yoke_gmres, yoke_no_preconditioner, yoke_jacobi, yoke_block_jacobi, yoke_chebyshev
  public :: yoke_converged, yoke_iteration_limit, yoke_breakdown, yoke_stagnation, yoke_not_finite, yoke_cancelled
end module
