! The samples of docs/fortran.md.

program samples
  call on_the_cpu()
  call on_any_backend()
contains

  subroutine on_the_cpu()
    ! sample: fortran
    use yoke
    type(yoke_space) :: exec
    real(8) :: x(100, 50), y(100, 50), total

    call yoke_select_space(exec, "cpu")  ! with no name: YOKE_BACKEND, else auto
    call yoke_fill(exec, 1d0, x)
    call yoke_copy(exec, x, y)           ! from, to
    call yoke_axpy(exec, 2d0, x(:, 1), y(100:1:-1, 2))
    total = yoke_dot(exec, x, y)         ! 5200
    call yoke_free(exec)
    ! end sample
    if (total /= 5200) error stop "the dot product is wrong"
  end subroutine

  subroutine on_any_backend()
    use yoke
    type(yoke_space) :: exec
    integer, parameter :: n = 4
    real(8) :: column(n)
    ! sample: fortran-device
    real(8), pointer :: u(:, :), total

    call yoke_select_space(exec)
    call yoke_allocate(exec, u, [n, n], "u")  ! zeroed, in exec's own memory
    call yoke_allocate(exec, total)
    call yoke_fill(exec, 1d0, u)
    call yoke_sum_into(exec, u, total)        ! only queued
    call yoke_scale(exec, total, u(:, 1))     ! reads the scalar when it runs
    call yoke_copy(exec, u(:, 1), column)     ! to an ordinary array
    call yoke_deallocate(u)
    call yoke_deallocate(total)
    ! end sample
    call yoke_free(exec)
    if (any(column /= n * n)) error stop "the column is wrong"
  end subroutine

end program
