! Reductions for one real ELEMENT type, whose procedures STORAGE has. A function that fails gives 0.
  use yoke_detail_spaces
  use STORAGE
  implicit none
  private
  public :: yoke_sum, yoke_norm1, yoke_norm2, yoke_norm_max, yoke_minimum, yoke_maximum, &
            yoke_dot, yoke_argmax_abs, yoke_sum_into, yoke_norm1_into, yoke_norm2_into, yoke_norm_max_into, &
            yoke_minimum_into, yoke_maximum_into, yoke_dot_into, &
            yoke_exact_sum, yoke_exact_dot, yoke_exact_sum_into, yoke_exact_dot_into, yoke_sum_along

  interface yoke_sum; module procedure total; end interface
  interface yoke_norm1; module procedure norm1; end interface
  interface yoke_norm2; module procedure two_norm; end interface
  interface yoke_norm_max; module procedure norm_max; end interface
  interface yoke_minimum; module procedure minimum; end interface
  interface yoke_maximum; module procedure maximum; end interface
  interface yoke_dot; module procedure dot; end interface
  interface yoke_argmax_abs; module procedure argmax_abs; end interface
  interface yoke_sum_into; module procedure sum_into; end interface
  interface yoke_norm1_into; module procedure norm1_into; end interface
  interface yoke_norm2_into; module procedure norm2_into; end interface
  interface yoke_norm_max_into; module procedure norm_max_into; end interface
  interface yoke_minimum_into; module procedure minimum_into; end interface
  interface yoke_maximum_into; module procedure maximum_into; end interface
  interface yoke_dot_into; module procedure dot_into; end interface
  interface yoke_exact_sum; module procedure exact_sum; end interface
  interface yoke_exact_dot; module procedure exact_dot; end interface
  interface yoke_exact_sum_into; module procedure exact_sum_into; end interface
  interface yoke_exact_dot_into; module procedure exact_dot_into; end interface
  interface yoke_sum_along; module procedure sum_along; end interface

contains

  ELEMENT function narrowed(wide)
    real(c_double), intent(in) :: wide
    if (kind(narrowed) == c_float) then
      narrowed = real(c_narrow(wide), kind(narrowed))
    else
      narrowed = real(wide, kind(narrowed))
    end if
  end function

  ELEMENT function reduce(reduction, exec, x, stat, errmsg)
    procedure(to_number) :: reduction
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    real(c_double) :: wide
    wide = 0
    call finish(reduction(exec%handle, flat(x), wide), stat, errmsg)
    reduce = narrowed(wide)
  end function

  ELEMENT function total(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    total = reduce(c_sum, exec, x, stat, errmsg)
  end function

  ELEMENT function norm1(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    norm1 = reduce(c_norm1, exec, x, stat, errmsg)
  end function

  ELEMENT function two_norm(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    two_norm = reduce(c_norm2, exec, x, stat, errmsg)
  end function

  ELEMENT function norm_max(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    norm_max = reduce(c_norm_max, exec, x, stat, errmsg)
  end function

  ELEMENT function minimum(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    minimum = reduce(c_minimum, exec, x, stat, errmsg)
  end function

  ELEMENT function maximum(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    maximum = reduce(c_maximum, exec, x, stat, errmsg)
  end function

  ELEMENT function exact_sum(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    exact_sum = reduce(c_exact_sum, exec, x, stat, errmsg)
  end function

  ELEMENT function reduce_pair(reduction, exec, x, y, stat, errmsg)
    procedure(pair_to_number) :: reduction
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..), y(..)
    REPORTS
    real(c_double) :: wide
    wide = 0
    call finish(reduction(exec%handle, flat(x), flat(y), wide), stat, errmsg)
    reduce_pair = narrowed(wide)
  end function

  ELEMENT function dot(exec, x, y, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..), y(..)
    REPORTS
    dot = reduce_pair(c_dot, exec, x, y, stat, errmsg)
  end function

  ELEMENT function exact_dot(exec, x, y, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..), y(..)
    REPORTS
    exact_dot = reduce_pair(c_exact_dot, exec, x, y, stat, errmsg)
  end function

  ! Counts from 1 in array element order, and gives 0 if there are no elements.
  integer(c_int64_t) function argmax_abs(exec, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    REPORTS
    integer(c_int64_t) :: place
    place = -1
    call finish(c_argmax_abs(exec%handle, flat(x), place), stat, errmsg)
    argmax_abs = place + 1
  end function

  subroutine sum_into(exec, x, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_sum_into(exec%handle, flat(x), view(result)), stat, errmsg)
  end subroutine

  subroutine norm1_into(exec, x, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_norm1_into(exec%handle, flat(x), view(result)), stat, errmsg)
  end subroutine

  subroutine norm2_into(exec, x, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_norm2_into(exec%handle, flat(x), view(result)), stat, errmsg)
  end subroutine

  subroutine norm_max_into(exec, x, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_norm_max_into(exec%handle, flat(x), view(result)), stat, errmsg)
  end subroutine

  subroutine minimum_into(exec, x, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_minimum_into(exec%handle, flat(x), view(result)), stat, errmsg)
  end subroutine

  subroutine maximum_into(exec, x, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_maximum_into(exec%handle, flat(x), view(result)), stat, errmsg)
  end subroutine

  subroutine dot_into(exec, x, y, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..), y(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_dot_into(exec%handle, flat(x), flat(y), view(result)), stat, errmsg)
  end subroutine

  subroutine exact_sum_into(exec, x, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_exact_sum_into(exec%handle, flat(x), view(result)), stat, errmsg)
  end subroutine

  subroutine exact_dot_into(exec, x, y, result, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..), y(..)
    ELEMENT, intent(inout), target :: result
    REPORTS
    call finish(c_exact_dot_into(exec%handle, flat(x), flat(y), view(result)), stat, errmsg)
  end subroutine

  ! `dim` counts from 1, as in Fortran's own sum.
  subroutine sum_along(exec, dim, x, out, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    integer, intent(in) :: dim
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: out(..)
    REPORTS
    call finish(c_sum_along(exec%handle, int(dim - 1, c_int), view(x), view(out)), stat, errmsg)
  end subroutine
