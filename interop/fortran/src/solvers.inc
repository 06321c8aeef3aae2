! The same as solvers.f90, for one real ELEMENT type, whose yoke_type is CODE.
  use yoke_detail_solvers
  implicit none
  private
  public :: yoke_set_values, yoke_spmv, yoke_solve

  abstract interface
    subroutine linear_map(from, to)
      import
      ELEMENT, intent(in) :: from(:)
      ELEMENT, intent(inout) :: to(:)
    end subroutine
  end interface

  type :: operators
    procedure(linear_map), pointer, nopass :: multiply => null(), precondition => null()
  end type

  interface yoke_set_values; module procedure set_values; end interface
  interface yoke_spmv; module procedure sparse_product; end interface
  interface yoke_solve; module procedure solve, solve_operator; end interface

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

  recursive subroutine solve_operator(exec, multiply, b, x, options, report, precondition, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    procedure(linear_map) :: multiply
    ELEMENT, intent(in), target :: b(:)
    ELEMENT, intent(inout), target :: x(:)
    type(yoke_solver_options), intent(in) :: options
    type(yoke_solver_report), intent(out) :: report
    procedure(linear_map), optional :: precondition
    REPORTS
    type(operators), target :: given
    given%multiply => multiply
    if (present(precondition)) given%precondition => precondition
    call finish(c_solve_operator(exec%handle, c_funloc(apply), c_loc(given), logical(present(precondition), c_bool), &
                                 c_view_of(b, CODE), c_view_of(x, CODE), options, report), stat, errmsg)
  end subroutine

  recursive subroutine apply(procedures, precondition, from, to) bind(c, name="")
    type(c_ptr), value :: procedures
    logical(c_bool), value :: precondition
    type(c_view), value :: from, to
    type(operators), pointer :: given
    ELEMENT, pointer :: input(:), output(:)
    call c_f_pointer(procedures, given)
    call c_f_pointer(from%data, input, from%extents(1:1))
    call c_f_pointer(to%data, output, to%extents(1:1))
    if (precondition) then
      call given%precondition(input, output)
    else
      call given%multiply(input, output)
    end if
  end subroutine
