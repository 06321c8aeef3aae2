! Sparse matrices that own their entries, and the solvers: what does not depend on an element type.
module yoke_detail_solvers
  use yoke_detail_spaces
  implicit none

  enum, bind(c)
    enumerator :: yoke_cg = 0, yoke_bicgstab, yoke_gmres
    enumerator :: yoke_no_preconditioner = 0, yoke_jacobi, yoke_block_jacobi, yoke_chebyshev
    enumerator :: yoke_converged = 0, yoke_iteration_limit, yoke_breakdown, yoke_stagnation, yoke_not_finite, yoke_cancelled
  end enum

  type :: yoke_sparse
    type(c_ptr) :: handle = c_null_ptr !< A yoke_sparse* of yoke.h.
  end type

  !> As in yoke.h, with the values of its yoke_solver_defaults.
  type, bind(c) :: yoke_solver_options
    integer(c_int) :: method = yoke_cg, preconditioner = yoke_no_preconditioner
    real(c_double) :: tolerance = 1d-6
    integer(c_int64_t) :: max_iterations = 10000
    integer(c_int) :: restart = 30, block_rows = 3, degree = 3, progress_interval = 1
    type(c_funptr) :: progress = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
  end type

  !> After a refusal it has no outcome.
  type, bind(c) :: yoke_solver_report
    integer(c_int) :: outcome = -1
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0
  end type

  abstract interface
    pure integer(c_int64_t) function sparse_size(matrix) bind(c)
      import
      type(c_ptr), value :: matrix
    end function
  end interface

  procedure(sparse_size), bind(c, name="yoke_sparse_rows") :: c_sparse_rows
  procedure(sparse_size), bind(c, name="yoke_sparse_columns") :: c_sparse_columns
  procedure(sparse_size), bind(c, name="yoke_sparse_entries") :: c_sparse_entries
  procedure(freeing), bind(c, name="yoke_sparse_free") :: c_sparse_free
  procedure(on_three_views), bind(c, name="yoke_solve_batched") :: c_solve_batched

  interface
    integer(c_int) function c_sparse_from_csr(space, csr, matrix) bind(c, name="yoke_sparse_from_csr")
      import
      type(c_ptr), value :: space, csr
      type(c_ptr), intent(inout) :: matrix
    end function

    integer(c_int) function c_sparse_from_triplets(space, rows, columns, row_of, column_of, values, first, matrix) &
        bind(c, name="yoke_sparse_from_triplets")
      import
      type(c_ptr), value :: space
      integer(c_int64_t), value :: rows, columns
      type(c_view), value :: row_of, column_of, values
      integer(c_int), value :: first
      type(c_ptr), intent(inout) :: matrix
    end function

    integer(c_int) function c_read_matrix(space, path, type, matrix) bind(c, name="yoke_read_matrix_market")
      import
      type(c_ptr), value :: space
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), value :: type
      type(c_ptr), intent(inout) :: matrix
    end function

    integer(c_int) function c_write_matrix(space, matrix, path) bind(c, name="yoke_write_matrix_market")
      import
      type(c_ptr), value :: space, matrix
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function c_set_values(space, matrix, values) bind(c, name="yoke_sparse_set_values")
      import
      type(c_ptr), value :: space, matrix
      type(c_view), value :: values
    end function

    integer(c_int) function c_sparse_multiply(space, alpha, a, x, beta, y) bind(c, name="yoke_sparse_multiply_indirect")
      import
      type(c_ptr), value :: space, a
      type(c_view), value :: alpha, x, beta, y
    end function

    integer(c_int) function c_solve(space, a, b, x, options, report) bind(c, name="yoke_solve")
      import
      type(c_ptr), value :: space, a
      type(c_view), value :: b, x
      type(yoke_solver_options), value :: options
      type(yoke_solver_report), intent(inout) :: report
    end function

    integer(c_int) function c_solve_operator(space, apply, procedures, preconditioned, b, x, options, report) &
        bind(c, name="yoke_detail_fortran_solve")
      import
      type(c_ptr), value :: space, procedures
      type(c_funptr), value :: apply
      logical(c_bool), value :: preconditioned
      type(c_view), value :: b, x
      type(yoke_solver_options), value :: options
      type(yoke_solver_report), intent(inout) :: report
    end function
  end interface

  interface yoke_free; module procedure free_sparse; end interface
  interface yoke_sparse_create; module procedure sparse_from_csr; end interface
  interface yoke_read_matrix_market; module procedure read_matrix; end interface
  interface yoke_write_matrix_market; module procedure write_matrix; end interface

contains

  subroutine sparse_from_csr(exec, matrix, csr, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_sparse), intent(out) :: matrix
    type(yoke_csr), intent(in) :: csr
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_sparse_from_csr(exec%handle, csr%handle, matrix%handle), stat, errmsg)
  end subroutine

  !> The kind of its reals is real64 unless it is given as real32.
  subroutine read_matrix(exec, matrix, path, kind, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_sparse), intent(out) :: matrix
    character(*), intent(in) :: path
    integer, intent(in), optional :: kind
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: wanted
    wanted = or_else(kind, c_double)
    if (wanted /= c_float .and. wanted /= c_double) then
      call finish(yoke_bad_argument, stat, errmsg, "read_matrix_market: kind must be real32 or real64")
    else
      call finish(c_read_matrix(exec%handle, trim(path)//c_null_char, merge(f32, f64, wanted == c_float), matrix%handle), &
                  stat, errmsg)
    end if
  end subroutine

  subroutine write_matrix(exec, matrix, path, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_sparse), intent(in) :: matrix
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_write_matrix(exec%handle, matrix%handle, trim(path)//c_null_char), stat, errmsg)
  end subroutine

  pure integer(c_int64_t) function yoke_rows(matrix)
    type(yoke_sparse), intent(in) :: matrix
    yoke_rows = c_sparse_rows(matrix%handle)
  end function

  pure integer(c_int64_t) function yoke_columns(matrix)
    type(yoke_sparse), intent(in) :: matrix
    yoke_columns = c_sparse_columns(matrix%handle)
  end function

  pure integer(c_int64_t) function yoke_entries(matrix)
    type(yoke_sparse), intent(in) :: matrix
    yoke_entries = c_sparse_entries(matrix%handle)
  end function

  subroutine free_sparse(matrix)
    type(yoke_sparse), intent(inout) :: matrix
    call c_sparse_free(matrix%handle)
    matrix%handle = c_null_ptr
  end subroutine
end module
