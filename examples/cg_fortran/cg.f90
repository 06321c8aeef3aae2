! Conjugate gradient for Poisson's equation on a square, on whichever backend the machine or
! YOKE_BACKEND picks. Every backend takes the same steps, to the last bit.
program cg
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use yoke
  implicit none

  integer, parameter :: side = 48, n = side*side, entries = 5*n - 4*side
  integer, target :: starts(n + 1), columns(entries)
  real(real64), target :: values(entries), exact(n), solution(n)

  ! yoke_allocate points these at the space's own memory, which on a GPU only yoke may touch.
  integer, pointer :: starts_there(:), columns_there(:)
  real(real64), pointer :: values_there(:), x(:), r(:), p(:), ap(:)

  type(yoke_space) :: exec
  type(yoke_csr) :: a
  real(real64) :: rr, last_rr, first_rr, step, error
  integer :: iteration

  call yoke_select_space(exec)
  write (error_unit, '(2a)') "cg on ", yoke_name(exec)
  call assemble()

  if (yoke_memory(exec) == yoke_host) then ! The CPU works on the program's own arrays, with no copy.
    call yoke_csr_create(exec, a, n, n, starts, columns, values)
    x => solution
  else
    call yoke_allocate(exec, starts_there, [n + 1], "starts")
    call yoke_allocate(exec, columns_there, [entries], "columns")
    call yoke_allocate(exec, values_there, [entries], "values")
    call yoke_allocate(exec, x, [n], "x")
    call yoke_copy(exec, starts, starts_there)
    call yoke_copy(exec, columns, columns_there)
    call yoke_copy(exec, values, values_there)
    call yoke_csr_create(exec, a, n, n, starts_there, columns_there, values_there)
  end if
  call yoke_allocate(exec, r, [n], "r")
  call yoke_allocate(exec, p, [n], "p")
  call yoke_allocate(exec, ap, [n], "Ap")

  call yoke_copy(exec, exact, p)
  call yoke_spmv(exec, 1.0_real64, a, p, 0.0_real64, r) ! The right-hand side.
  call yoke_fill(exec, 0.0_real64, x)
  call yoke_copy(exec, r, p)
  first_rr = yoke_dot(exec, r, r)
  rr = first_rr
  do iteration = 1, n
    call yoke_spmv(exec, 1.0_real64, a, p, 0.0_real64, ap)
    step = rr/yoke_dot(exec, p, ap)
    call yoke_axpy(exec, step, p, x)
    call yoke_axpy(exec, -step, ap, r)
    last_rr = rr
    rr = yoke_dot(exec, r, r)
    if (rr < 1e-24_real64*first_rr) exit
    call yoke_axpby(exec, 1.0_real64, r, rr/last_rr, p)
  end do

  if (yoke_memory(exec) /= yoke_host) then
    call yoke_copy(exec, x, solution)
    call yoke_deallocate(x)
    call yoke_deallocate(starts_there)
    call yoke_deallocate(columns_there)
    call yoke_deallocate(values_there)
  end if
  call yoke_deallocate(r)
  call yoke_deallocate(p)
  call yoke_deallocate(ap)
  call yoke_free(a)
  call yoke_free(exec)

  error = maxval(abs(solution - exact))
  print '(i0, a, es24.16, a, es24.16)', iteration, " iterations: squared residual", rr, ", largest error", error
  if (.not. error < 1e-9_real64) error stop "the solution is wrong"

contains

  ! The five-point Laplacian in compressed rows, counted from 1, and a solution to find.
  subroutine assemble()
    integer :: row, i, k, next, neighbours(5)
    logical :: inside(5)
    next = 1
    do row = 1, n
      i = modulo(row - 1, side) + 1
      neighbours = row + [-side, -1, 0, 1, side]
      inside = [row > side, i > 1, .true., i < side, row <= n - side]
      starts(row) = next
      do k = 1, 5
        if (.not. inside(k)) cycle
        columns(next) = neighbours(k)
        values(next) = merge(4, -1, k == 3)
        next = next + 1
      end do
      exact(row) = modulo(7*row, 13)/13.0_real64
    end do
    starts(n + 1) = next
  end subroutine
end program
