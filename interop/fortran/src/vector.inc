! Element-wise arithmetic and convolution for one real ELEMENT type, whose procedures STORAGE has.
  use yoke_detail_spaces
  use STORAGE
  implicit none
  private
  public :: yoke_scale, yoke_add, yoke_multiply, yoke_axpy, yoke_axpby, yoke_triad, &
            yoke_convolve

  interface yoke_scale; module procedure rescale; end interface
  interface yoke_add; module procedure add; end interface
  interface yoke_multiply; module procedure multiply; end interface
  interface yoke_axpy; module procedure axpy; end interface
  interface yoke_axpby; module procedure axpby; end interface
  interface yoke_triad; module procedure triad; end interface
  interface yoke_convolve; module procedure convolve; end interface

contains

  subroutine rescale(exec, a, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: a
    ELEMENT, intent(inout), target :: x(..)
    REPORTS
    call finish(c_scale(exec%handle, view(a), view(x)), stat, errmsg)
  end subroutine

  subroutine add(exec, x, y, z, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..), y(..)
    ELEMENT, intent(inout), target :: z(..)
    REPORTS
    call finish(c_add(exec%handle, view(x), view(y), view(z)), stat, errmsg)
  end subroutine

  subroutine multiply(exec, x, y, z, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..), y(..)
    ELEMENT, intent(inout), target :: z(..)
    REPORTS
    call finish(c_multiply(exec%handle, view(x), view(y), view(z)), stat, errmsg)
  end subroutine

  subroutine axpy(exec, a, x, y, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: a, x(..)
    ELEMENT, intent(inout), target :: y(..)
    REPORTS
    call finish(c_axpy(exec%handle, view(a), view(x), view(y)), stat, errmsg)
  end subroutine

  subroutine axpby(exec, a, x, b, y, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: a, x(..), b
    ELEMENT, intent(inout), target :: y(..)
    REPORTS
    call finish(c_axpby(exec%handle, view(a), view(x), view(b), view(y)), stat, errmsg)
  end subroutine

  subroutine triad(exec, a, x, y, z, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: a, x(..), y(..)
    ELEMENT, intent(inout), target :: z(..)
    REPORTS
    call finish(c_triad(exec%handle, view(a), view(x), view(y), view(z)), stat, errmsg)
  end subroutine

  subroutine convolve(exec, filter, x, y, boundary, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: filter(..), x(..)
    ELEMENT, intent(inout), target :: y(..)
    integer, intent(in), optional :: boundary
    REPORTS
    call finish(c_convolve(exec%handle, flat(filter), flat(x), flat(y), or_else(boundary, yoke_zero)), stat, errmsg)
  end subroutine
