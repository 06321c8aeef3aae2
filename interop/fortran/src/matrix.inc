! Dense and sparse products for one real ELEMENT type, whose procedures STORAGE has.
  use yoke_detail_spaces
  use STORAGE
  use yoke_detail_storage_i32
  use yoke_detail_storage_i64
  implicit none
  private
  public :: yoke_gemv, yoke_gemm, yoke_matmul, yoke_gemm_batched, yoke_csr_create, yoke_spmv

  interface yoke_gemv; module procedure gemv; end interface
  interface yoke_gemm; module procedure gemm; end interface
  interface yoke_matmul; module procedure matrix_product; end interface
  interface yoke_gemm_batched; module procedure gemm_batched; end interface
  interface yoke_csr_create; module procedure csr_create_32, csr_create_64; end interface
  interface yoke_spmv; module procedure spmv; end interface

contains

  ! A batch's last subscript counts its matrices, where the C library's first does.
  type(c_view) function matrices(x, transposed)
    ELEMENT, target :: x(..)
    logical, intent(in), optional :: transposed
    integer :: order(3)
    matrices = view(x)
    order = [1, 2, 3]
    if (present(transposed)) order = merge([2, 1, 3], order, transposed)
    if (rank(x) == 3) order = cshift(order, -1)
    matrices%extents(1:3) = matrices%extents(order)
    matrices%strides(1:3) = matrices%strides(order)
  end function

  subroutine gemv(exec, alpha, a, x, beta, y, transpose_a, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: alpha, a(:, :), x(:), beta
    ELEMENT, intent(inout), target :: y(:)
    logical, intent(in), optional :: transpose_a
    REPORTS
    call finish(c_gemv(exec%handle, view(alpha), matrices(a, transpose_a), view(x), view(beta), view(y)), stat, errmsg)
  end subroutine

  subroutine gemm(exec, alpha, a, b, beta, c, transpose_a, transpose_b, math, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: alpha, a(:, :), b(:, :), beta
    ELEMENT, intent(inout), target :: c(:, :)
    logical, intent(in), optional :: transpose_a, transpose_b
    integer, intent(in), optional :: math
    REPORTS
    call finish(c_gemm(exec%handle, view(alpha), matrices(a, transpose_a), matrices(b, transpose_b), view(beta), &
                       view(c), or_else(math, yoke_exact)), stat, errmsg)
  end subroutine

  subroutine matrix_product(exec, a, b, c, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: a(:, :), b(:, :)
    ELEMENT, intent(inout), target :: c(:, :)
    REPORTS
    call gemm(exec, real(1, kind(a)), a, b, real(0, kind(a)), c, stat=stat, errmsg=errmsg)
  end subroutine

  subroutine gemm_batched(exec, alpha, a, b, beta, c, transpose_a, transpose_b, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: alpha, a(:, :, :), b(:, :, :), beta
    ELEMENT, intent(inout), target :: c(:, :, :)
    logical, intent(in), optional :: transpose_a, transpose_b
    REPORTS
    call finish(c_gemm_batched(exec%handle, view(alpha), matrices(a, transpose_a), matrices(b, transpose_b), &
                               view(beta), matrices(c)), stat, errmsg)
  end subroutine

  ! The matrix keeps the addresses of the three vectors, so they must be targets or pointers.
  subroutine csr_create_32(exec, matrix, rows, columns, row_starts, column_indices, values, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_csr), intent(out) :: matrix
    integer(c_int32_t), intent(in) :: rows, columns
    integer(c_int32_t), intent(in), pointer :: row_starts(:), column_indices(:)
    ELEMENT, intent(in), pointer :: values(:)
    REPORTS
    call finish(c_csr_create(exec%handle, int(rows, c_int64_t), int(columns, c_int64_t), view(row_starts), &
                             view(column_indices), view(values), 1, matrix%handle), stat, errmsg)
  end subroutine

  subroutine csr_create_64(exec, matrix, rows, columns, row_starts, column_indices, values, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_csr), intent(out) :: matrix
    integer(c_int64_t), intent(in) :: rows, columns
    integer(c_int64_t), intent(in), pointer :: row_starts(:), column_indices(:)
    ELEMENT, intent(in), pointer :: values(:)
    REPORTS
    call finish(c_csr_create(exec%handle, rows, columns, view(row_starts), &
                             view(column_indices), view(values), 1, matrix%handle), stat, errmsg)
  end subroutine

  subroutine spmv(exec, alpha, a, x, beta, y, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: alpha, x(:), beta
    ELEMENT, intent(inout), target :: y(:)
    type(yoke_csr), intent(in) :: a
    REPORTS
    call finish(c_spmv(exec%handle, view(alpha), a%handle, view(x), view(beta), view(y)), stat, errmsg)
  end subroutine
