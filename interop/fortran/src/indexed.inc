! The procedures for one ELEMENT type, whose yoke_type is CODE, and for INDICES of one kind, whose
! yoke_type is INDEX_CODE. Indices count from 1, and an array's last subscript picks a row.
  use yoke_detail_solvers
  implicit none
  private
  public :: yoke_argsort, yoke_gather

  interface yoke_argsort; module procedure argsort; end interface
  interface yoke_gather; module procedure gather; end interface
#ifdef REAL_ELEMENT
  public :: yoke_scatter_sum, yoke_sparse_create, yoke_solve_batched
  interface yoke_sparse_create; module procedure sparse_from_triplets; end interface
  interface yoke_solve_batched; module procedure solve_batched; end interface
  interface yoke_scatter_sum; module procedure scatter_sum; end interface
#else
  public :: yoke_bin, yoke_compact
  interface yoke_bin; module procedure bin; end interface
  interface yoke_compact; module procedure compact; end interface
#endif

contains

  subroutine argsort(exec, keys, order, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: keys(:)
    INDICES, intent(inout), target :: order(:)
    REPORTS
    call finish(c_argsort(exec%handle, c_view_of(keys, CODE), c_view_of(order, INDEX_CODE), 1), stat, errmsg)
  end subroutine

  subroutine gather(exec, order, from, to, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    INDICES, intent(in), target :: order(:)
    ELEMENT, intent(in), target :: from(..)
    ELEMENT, intent(inout), target :: to(..)
    REPORTS
    call finish(c_gather(exec%handle, c_view_of(order, INDEX_CODE), c_transposed(c_view_of(from, CODE)), &
                         c_transposed(c_view_of(to, CODE)), 1), stat, errmsg)
  end subroutine

#ifdef REAL_ELEMENT
  subroutine scatter_sum(exec, cell_of, terms, largest_term, sums, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    INDICES, intent(in), target :: cell_of(:)
    ELEMENT, intent(in), target :: terms(:), largest_term
    ELEMENT, intent(inout), target :: sums(:)
    REPORTS
    call finish(c_scatter_sum(exec%handle, c_view_of(cell_of, INDEX_CODE), c_view_of(terms, CODE), &
                              real(largest_term, c_double), c_view_of(sums, CODE), 1), stat, errmsg)
  end subroutine

  subroutine sparse_from_triplets(exec, matrix, rows, columns, row_of, column_of, values, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_sparse), intent(out) :: matrix
    INDICES, intent(in) :: rows, columns
    INDICES, intent(in), target :: row_of(:), column_of(:)
    ELEMENT, intent(in), target :: values(:)
    REPORTS
    call finish(c_sparse_from_triplets(exec%handle, int(rows, c_int64_t), int(columns, c_int64_t), c_view_of(row_of, INDEX_CODE), &
                                       c_view_of(column_of, INDEX_CODE), c_view_of(values, CODE), 1, matrix%handle), stat, errmsg)
  end subroutine

  ! The last subscript counts the systems.
  subroutine solve_batched(exec, matrices, sides, status, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(inout), target :: matrices(:, :, :), sides(:, :)
    INDICES, intent(inout), target :: status(:)
    REPORTS
    type(c_view) :: batch
    batch = c_view_of(matrices, CODE)
    batch%extents(1:3) = cshift(batch%extents(1:3), -1)
    batch%strides(1:3) = cshift(batch%strides(1:3), -1)
    call finish(c_solve_batched(exec%handle, batch, c_transposed(c_view_of(sides, CODE)), c_view_of(status, INDEX_CODE)), stat, errmsg)
  end subroutine
#else
  subroutine bin(exec, cell_of, starts, order, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: cell_of(:)
    INDICES, intent(inout), target :: starts(:), order(:)
    REPORTS
    call finish(c_bin(exec%handle, c_view_of(cell_of, CODE), c_view_of(starts, INDEX_CODE), &
                      c_view_of(order, INDEX_CODE), 1), stat, errmsg)
  end subroutine

  ! Gives the count, or 0 after a failure.
  integer(c_int64_t) function compact(exec, mask, indices, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: mask(:)
    INDICES, intent(inout), target :: indices(:)
    REPORTS
    compact = 0
    call finish(c_compact(exec%handle, c_view_of(mask, CODE), c_view_of(indices, INDEX_CODE), 1, compact), stat, errmsg)
  end function
#endif
#undef INDICES
#undef INDEX_CODE
