! The same as solvers.f90, for one real ELEMENT type, whose yoke_type is CODE.
  use yoke_detail_solvers
  implicit none
  private
  public :: yoke_set_values, yoke_spmv, yoke_solve

  interface yoke_set_values; module procedure set_values; end interface
  interface yoke_spmv; module procedure sparse_product; end interface
  interface yoke_solve; module procedure solve; end interface

contains

  subroutine set_values(exec, matrix, values, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_sparse), intent(in) :: matrix
    ELEMENT, intent(in), target :: values(:)
    REPORTS
    call finish(c_set_values(exec%handle, matrix%handle, c_view_of(values, CODE)), stat, errmsg)
  end subroutine

  subroutine sparse_product(exec, alpha, a, x, beta, y, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: alpha, x(:), beta
    ELEMENT, intent(inout), target :: y(:)
    type(yoke_sparse), intent(in) :: a
    REPORTS
    call finish(c_sparse_multiply(exec%handle, c_view_of(alpha, CODE), a%handle, c_view_of(x, CODE), c_view_of(beta, CODE), &
                                  c_view_of(y, CODE)), stat, errmsg)
  end subroutine

  subroutine solve(exec, a, b, x, options, report, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    type(yoke_sparse), intent(in) :: a
    ELEMENT, intent(in), target :: b(:)
    ELEMENT, intent(inout), target :: x(:)
    type(yoke_solver_options), intent(in) :: options
    type(yoke_solver_report), intent(out) :: report
    REPORTS
    call finish(c_solve(exec%handle, a%handle, c_view_of(b, CODE), c_view_of(x, CODE), options, report), stat, errmsg)
  end subroutine
