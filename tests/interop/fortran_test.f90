! Holds the module against Fortran's intrinsics, on whole numbers, whose sums are exact.
! With an argument, it makes a mistake with no stat.

! What the solvers call. Internal procedures would need an executable stack.
module callbacks
  use, intrinsic :: iso_c_binding
  use yoke
  implicit none

  type(yoke_space) :: exec

contains

  ! 4 on the diagonal, and -1 below it.
  subroutine bidiagonal(from, to)
    real(c_double), intent(in) :: from(:)
    real(c_double), intent(inout) :: to(:)
    call yoke_axpby(exec, 4d0, from, 0d0, to)
    call yoke_axpy(exec, -1d0, from(:size(from) - 1), to(2:))
  end subroutine

  subroutine inner_solve(from, to)
    real(c_double), intent(in) :: from(:)
    real(c_double), intent(inout) :: to(:)
    type(yoke_solver_report) :: report
    call yoke_fill(exec, 0d0, to)
    call yoke_solve(exec, bidiagonal, from, to, yoke_solver_options(method=yoke_gmres, tolerance=1d-14), report)
  end subroutine

  subroutine doubling(from, to)
    real(c_float), intent(in) :: from(:)
    real(c_float), intent(inout) :: to(:)
    call yoke_add(exec, from, from, to)
  end subroutine

  integer(c_int) function below_limit(context, iterations, residual) bind(c)
    type(c_ptr), value :: context
    integer(c_int64_t), value :: iterations
    real(c_double), value :: residual
    integer, pointer :: limit
    call c_f_pointer(context, limit)
    below_limit = merge(1, 0, iterations < limit .and. residual > 0)
  end function
end module

program fortran_test
  use, intrinsic :: iso_fortran_env
  use callbacks
  implicit none

  integer :: failures = 0, stat
  character(300) :: message

  call yoke_select_space(exec)
  if (command_argument_count() > 0) call yoke_select_space(exec, "tpu")
  call vectors()
  call reductions()
  call products()
  call sparse()
  call solvers()
  call operators()
  call small_systems()
  call particles()
  call native_arrays()
  call empty_sections()
  call flushing_caller()
  call mistakes()
  call yoke_free(exec)
  if (failures > 0) error stop 1
  print '(a)', "all passed"

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    failures = failures + 1
    print '(2a)', "FAILED: ", what
  end subroutine

  subroutine check_refusal(expected, part)
    integer, intent(in) :: expected
    character(*), intent(in) :: part
    call check(stat == expected .and. index(message, part) > 0, part//", but: "//trim(message))
  end subroutine

  function numbers(count, seed)
    integer, intent(in) :: count, seed
    real(real64) :: numbers(count)
    integer :: i
    numbers = [(modulo(i*i*seed + i, 19) - 9, i=1, count)]
  end function

  subroutine particles()
    real(real64), pointer :: keys(:), ones(:), sums(:), total
    real(real32), pointer :: rows(:, :), moved(:, :), line(:)
    integer(int32), pointer :: order(:), cell_of(:)
    integer(int64), pointer :: starts(:), long_order(:)
    call yoke_allocate(exec, keys, [4], memory=yoke_pinned)
    call yoke_allocate(exec, ones, [4], memory=yoke_pinned)
    call yoke_allocate(exec, sums, [3], memory=yoke_pinned)
    call yoke_allocate(exec, total, memory=yoke_pinned)
    call yoke_allocate(exec, rows, [2, 4], memory=yoke_pinned)
    call yoke_allocate(exec, moved, [2, 4], memory=yoke_pinned)
    call yoke_allocate(exec, line, [8], memory=yoke_pinned)
    call yoke_allocate(exec, order, [4], memory=yoke_pinned)
    call yoke_allocate(exec, cell_of, [4], memory=yoke_pinned)
    call yoke_allocate(exec, starts, [4], memory=yoke_pinned)
    call yoke_allocate(exec, long_order, [4], memory=yoke_pinned)
    keys = [2d0**60, 1d0, -2d0**60, 2d0]
    ones = 1
    cell_of = [3, 1, 3, 3]

    call check(yoke_exact_sum(exec, keys) == 3, "exact_sum")
    call check(yoke_exact_dot(exec, keys(:3), ones(:3)) == 1, "exact_dot")
    call yoke_exact_sum_into(exec, keys, total)
    call yoke_scatter_sum(exec, cell_of, keys, 2d0**60, sums)
    call yoke_fill_normal(exec, 5, rows)
    call yoke_fill_normal(exec, 5_int64, line)
    call yoke_argsort(exec, keys, order)
    call yoke_gather(exec, order, rows, moved)
    call yoke_bin(exec, cell_of, starts, long_order)
    call yoke_fence(exec)
    call check(total == 3 .and. all(sums == [1, 0, 2]), "exact_sum_into and scatter_sum")
    call check(all(reshape(rows, [8]) == line) .and. any(line < 0), "a fill goes in array element order")
    call check(all(order == [3, 2, 4, 1]) .and. all(moved == rows(:, order)), "argsort and gather")
    call check(all(starts == [1, 2, 2, 5]) .and. all(long_order == [2, 1, 3, 4]), "bin")

    cell_of(3) = 0
    call check(yoke_compact(exec, cell_of, order) == 3, "compact's count")
    call yoke_sort_with_values(exec, keys, rows)
    call yoke_sort(exec, cell_of(4:1:-1))
    call yoke_fill_uniform(exec, 5, line)
    call yoke_exact_dot_into(exec, ones, ones, total)
    call yoke_fence(exec)
    call check(all(order(:3) == [1, 2, 4]), "compact")
    call check(all(rows == moved) .and. all(cell_of == [3, 3, 1, 0]), "sort")
    call check(all(line >= 0 .and. line < 1) .and. total == 4, "fill_uniform and exact_dot_into")
  end subroutine

  ! Pinned memory, which both sides reach.
  subroutine vectors()
    real(real32), pointer :: x(:, :), y(:, :), z(:, :), factor
    real(real32) :: expected(4, 5)
    call yoke_allocate(exec, x, [4, 5], memory=yoke_pinned)
    call yoke_allocate(exec, y, [4_int64, 5_int64], "y", yoke_pinned)
    call yoke_allocate(exec, z, [4, 5], memory=yoke_pinned)
    call yoke_allocate(exec, factor)
    call check(all(shape(y) == [4, 5]) .and. all(y == 0), "an array starts as zeros")
    x = reshape(real(numbers(20, 3), real32), shape(x))
    y = reshape(real(numbers(20, 5), real32), shape(y))
    expected = 3*((x + y)*x)
    expected = 2*y - 4*(expected + 5*x)
    expected(1:3:2, 5:2:-1) = 5*x(3:4, 1:4) + y(1:2, 2:5)
    expected(4, :) = 7

    call yoke_fill(exec, 5.0, factor)
    call yoke_prefetch(exec, x)
    call yoke_add(exec, x, y, z)
    call yoke_multiply(exec, z, x, z)
    call yoke_scale(exec, 3.0, z)
    call yoke_axpy(exec, factor, x, z)
    call yoke_axpby(exec, 2.0, y, -4.0, z)
    call yoke_triad(exec, factor, x(3:4, 1:4), y(1:2, 2:5), z(1:3:2, 5:2:-1))
    call yoke_fill(exec, 7.0, z(4, :))
    call yoke_fence(exec)
    call check(all(z == expected), "element-wise operations")

    expected(:, 1) = x(1, 1)*cshift(y(:, 1), 1) + x(2, 1)*y(:, 1) + x(3, 1)*cshift(y(:, 1), -1)
    call yoke_convolve(exec, x(1:3, 1:1), y, z, yoke_wrap)
    call yoke_fence(exec)
    call check(all(z(:, 1) == expected(:, 1)), "convolve")
    call yoke_deallocate(x)
    call yoke_deallocate(y)
    call yoke_deallocate(z)
    call yoke_deallocate(factor)
    call check(.not. associated(x) .and. .not. associated(factor), "deallocate nullifies")
  end subroutine

  subroutine reductions()
    real(real64) :: mine(6, 7, 2), found(7), expected(7)
    real(real64), pointer :: x(:, :, :), results(:), empty(:, :)
    mine = reshape(numbers(84, 7), shape(mine))
    mine(2, 3, 1) = -20
    call yoke_allocate(exec, x, shape(mine), "x")
    call yoke_allocate(exec, results, [7])
    call yoke_copy(exec, mine, x)
    expected = [sum(mine), sum(abs(mine)), sqrt(sum(mine**2)), 20.0_real64, -20.0_real64, maxval(mine), &
                sum(mine(:, :, 1)*mine(:, :, 2))]
    found = [yoke_sum(exec, x), yoke_norm1(exec, x), yoke_norm2(exec, x), yoke_norm_max(exec, x), &
             yoke_minimum(exec, x), yoke_maximum(exec, x), yoke_dot(exec, x(:, :, 1), x(:, :, 2))]
    call check(all(found == expected), "returned reductions")
    call check(yoke_argmax_abs(exec, x) == 14, "argmax_abs counts from 1 in array element order")

    call yoke_sum_into(exec, x, results(1))
    call yoke_norm1_into(exec, x, results(2))
    call yoke_norm2_into(exec, x, results(3))
    call yoke_norm_max_into(exec, x, results(4))
    call yoke_minimum_into(exec, x, results(5))
    call yoke_maximum_into(exec, x, results(6))
    call yoke_dot_into(exec, x(:, :, 1), x(:, :, 2), results(7))
    found = 0
    call yoke_copy(exec, results, found)
    call check(all(found == expected), "queued reductions")

    call yoke_sum_along(exec, 1, x(:, :, 2), results)
    call yoke_copy(exec, results, found)
    call check(all(found == sum(mine(:, :, 2), dim=1)), "sum_along counts dimensions from 1")

    call yoke_allocate(exec, empty, [3, 0])
    call check(associated(empty) .and. all(shape(empty) == [3, 0]), "an empty array")
    call check(yoke_argmax_abs(exec, empty) == 0, "argmax_abs of nothing")
    call check(yoke_sum(exec, x(5:4, :, :)) == 0, "the sum of nothing")
    call yoke_deallocate(empty)
    call yoke_deallocate(results)
    call yoke_deallocate(x)
  end subroutine

  subroutine products()
    real(real64), pointer :: a(:, :, :), b(:, :, :), c(:, :, :)
    real(real64) :: expected(4, 5, 2)
    integer :: i
    call yoke_allocate(exec, a, [4, 3, 2], memory=yoke_pinned)
    call yoke_allocate(exec, b, [5, 3, 2], memory=yoke_pinned)
    call yoke_allocate(exec, c, [4, 5, 2], memory=yoke_pinned)
    a = reshape(numbers(24, 2), shape(a))
    b = reshape(numbers(30, 11), shape(b))
    do i = 1, 2
      expected(:, :, i) = 2*matmul(a(:, :, i), transpose(b(:, :, i)))
    end do
    expected(:, :, 1) = 3*matmul(a(:, :, 2), transpose(b(:, :, 1))) - expected(:, :, 1)
    expected(1:3, 1:3, 2) = matmul(transpose(a(:, :, 1)), b(1:4, :, 2))
    expected(:, 4:5, 2) = matmul(a(:, :, 1), b(1:3, 1:2, 1))
    expected(:, 1, 1) = matmul(a(:, :, 1), b(2, :, 1)) + 2*expected(:, 1, 1)
    expected(4, 1:3, 2) = matmul(a(:, 1, 2), a(:, :, 1))

    call yoke_gemm_batched(exec, 2d0, a, b, 0d0, c, transpose_b=.true.)
    call yoke_gemm(exec, 3d0, a(:, :, 2), b(:, :, 1), -1d0, c(:, :, 1), transpose_b=.true.)
    call yoke_gemm(exec, 1d0, a(:, :, 1), b(1:4, :, 2), 0d0, c(1:3, 1:3, 2), .true., .false., yoke_exact)
    call yoke_matmul(exec, a(:, :, 1), b(1:3, 1:2, 1), c(:, 4:5, 2))
    call yoke_gemv(exec, 1d0, a(:, :, 1), b(2, :, 1), 2d0, c(:, 1, 1))
    call yoke_gemv(exec, 1d0, a(:, :, 1), a(:, 1, 2), 0d0, c(4, 1:3, 2), transpose_a=.true.)
    call yoke_fence(exec)
    call check(all(c == expected), "products")
    call yoke_deallocate(a)
    call yoke_deallocate(b)
    call yoke_deallocate(c)
  end subroutine

  subroutine sparse()
    integer(int64), pointer :: positions(:)
    real(real32), pointer :: reals(:)
    real(real32) :: y(2)
    type(yoke_csr) :: a
    type(yoke_sparse) :: owned
    call yoke_allocate(exec, positions, [6])
    call yoke_allocate(exec, reals, [8])
    call yoke_copy(exec, [integer(int64) :: 1, 3, 4, 3, 1, 2], positions)
    call yoke_copy(exec, [2., 3., 5., 1., 10., 100., 0., 0.], reals)
    call yoke_csr_create(exec, a, 2_int64, 2_int64, positions(1:3), positions(4:6), reals(1:3), stat, message)
    call check_refusal(yoke_bad_argument, "columns(1) is 3, but the matrix has 2 columns, counted from 1")
    call yoke_csr_create(exec, a, 2_int64, 3_int64, positions(1:3), positions(4:6), reals(1:5:2), stat, message)
    call check_refusal(yoke_bad_argument, "values has stride 2")
    call yoke_csr_create(exec, a, 2_int64, 3_int64, positions(1:3), positions(4:6), reals(1:3))
    call yoke_spmv(exec, 1., a, reals(4:6), 0., reals(7:8))
    call yoke_copy(exec, reals(7:8), y)
    call check(all(y == [203, 50]), "spmv")
    call yoke_sparse_create(exec, owned, a)
    call yoke_spmv(exec, 2., owned, reals(4:6), 1., reals(7:8))
    call yoke_copy(exec, reals(7:8), y)
    call check(all(y == [609, 150]) .and. yoke_rows(owned) == 2 .and. yoke_columns(owned) == 3, "an owned matrix")
    call yoke_free(owned)
    call yoke_free(a)
    call yoke_deallocate(positions)
    call yoke_deallocate(reals)
  end subroutine

  subroutine solvers()
    integer(int32), pointer :: places(:, :)
    real(real64), pointer :: reals(:)
    real(real64) :: x(2)
    type(yoke_sparse) :: a
    type(yoke_solver_report) :: report
    character(:), allocatable :: file
    integer :: unit
    call yoke_allocate(exec, places, [4, 2])
    call yoke_allocate(exec, reals, [8])
    call yoke_copy(exec, reshape([1, 2, 1, 1, 1, 2, 2, 1], [4, 2]), places)
    call yoke_copy(exec, [1d0, 4d0, 1d0, 1d0, 5d0, 12d0, 0d0, 0d0], reals)
    call yoke_sparse_create(exec, a, 2, 1, places(:, 1), places(:, 2), reals(1:4), stat, message)
    call check_refusal(yoke_bad_argument, "column_of(2) is 2, but the matrix has 1 columns, counted from 1")
    call yoke_sparse_create(exec, a, 2, 2, places(:, 1), places(:, 2), reals(5:8))
    call yoke_set_values(exec, a, reals(1:4))
    file = "solvers-"//yoke_name(exec)//".mtx"
    call yoke_write_matrix_market(exec, a, file)
    call yoke_free(a)
    call yoke_read_matrix_market(exec, a, file)
    open (newunit=unit, file=file)
    close (unit, status="delete")
    call yoke_solve(exec, a, reals(5:6), reals(7:8), yoke_solver_options(method=yoke_gmres, preconditioner=yoke_jacobi), report)
    call yoke_copy(exec, reals(7:8), x)
    call check(yoke_entries(a) == 3 .and. report%outcome == yoke_converged .and. report%iterations == 2 .and. &
               all(abs(x - [1, 3]) < 1d-12), "gmres")
    call yoke_free(a)
    call yoke_deallocate(places)
    call yoke_deallocate(reals)
  end subroutine

  subroutine operators()
    real(real64), pointer :: b(:), x(:)
    real(real32), pointer :: singles(:, :)
    real(real64) :: answer(5)
    type(yoke_solver_options) :: options
    type(yoke_solver_report) :: report
    integer, target :: limit = 2
    options = yoke_solver_options(method=yoke_gmres, tolerance=1d-12)
    call yoke_allocate(exec, b, [5])
    call yoke_allocate(exec, x, [10])
    call yoke_copy(exec, [4d0, 7d0, 10d0, 13d0, 16d0], b)
    call yoke_solve(exec, bidiagonal, b, x(::2), options, report)
    call yoke_copy(exec, x(::2), answer)
    call check(report%iterations == 5 .and. all(abs(answer - [1, 2, 3, 4, 5]) < 1d-11), "an operator")
    call yoke_solve(exec, bidiagonal, b, x(2::2), options, report, precondition=inner_solve)
    call check(report%outcome == yoke_converged .and. report%iterations == 1, "a solve as the preconditioner")
    call yoke_fill(exec, 0d0, x)
    options%progress = c_funloc(below_limit)
    options%context = c_loc(limit)
    call yoke_solve(exec, bidiagonal, b, x(:5), options, report)
    call check(report%outcome == yoke_cancelled .and. report%iterations == 2, "progress gets its own context")
    call yoke_solve(exec, bidiagonal, b, x, options, report, stat=stat, errmsg=message)
    call check_refusal(yoke_bad_argument, "10 elements")
    call yoke_allocate(exec, singles, [3, 2])
    call yoke_fill(exec, 6.0, singles(:, 1))
    call yoke_solve(exec, doubling, singles(:, 1), singles(:, 2), yoke_solver_options(), report)
    call check(yoke_sum(exec, singles(:, 2)) == 9, "an operator on real32")
    call yoke_deallocate(singles)
    call yoke_deallocate(b)
    call yoke_deallocate(x)
  end subroutine

  subroutine small_systems()
    real(real32), pointer :: matrices(:, :, :), sides(:, :)
    integer(int32), pointer :: status(:)
    real(real32) :: x(2, 2)
    integer(int32) :: codes(2)
    call yoke_allocate(exec, matrices, [2, 2, 2])
    call yoke_allocate(exec, sides, [2, 2])
    call yoke_allocate(exec, status, [2])
    call yoke_copy(exec, reshape([0., 4., 1., 0., 1., 2., 2., 4.], [2, 2, 2]), matrices)
    call yoke_copy(exec, reshape([3., 8., 5., 6.], [2, 2]), sides)
    call yoke_solve_batched(exec, matrices, sides, status)
    call yoke_copy(exec, sides, x)
    call yoke_copy(exec, status, codes)
    call check(all(x == reshape([2, 3, 5, 6], [2, 2])) .and. all(codes == [0, 2]), "solve_batched")
    call yoke_deallocate(matrices)
    call yoke_deallocate(sides)
    call yoke_deallocate(status)
  end subroutine

  subroutine native_arrays()
    type :: particle
      real(real64) :: position
      integer :: kind
    end type
    type(particle), target :: particles(5)
    real(real64), allocatable, target :: x(:)
    allocate (x(-4:5), source=numbers(10, 3))
    particles = particle(1, 9)
    if (yoke_memory(exec) == yoke_device) then
      call yoke_scale(exec, 2d0, x, stat, message)
      call check_refusal(yoke_bad_argument, "is in host memory")
      return
    end if
    call yoke_axpy(exec, 2d0, x(5:-3:-2), particles%position)
    call check(all(particles%position == 1 + 2*x(5:-3:-2)) .and. all(particles%kind == 9), "components")
    ! Had either section been copied, the two would not overlap.
    call yoke_copy(exec, x(-4:2:2), x(-2:4:2), stat, message)
    call check_refusal(yoke_bad_argument, "overlap in memory")
  end subroutine

  subroutine empty_sections()
    real(real64), pointer :: a(:, :)
    integer, volatile :: first = 4
    integer :: last
    call yoke_allocate(exec, a, [4, 4])
    call yoke_fill(exec, 1d0, a)
    do last = 0, 3
      call yoke_scale(exec, 2d0, a(first:last, 1))
      call yoke_fill(exec, 5d0, a(:, first:last))
      call yoke_copy(exec, a(first:last, :), a(2:1, :))
      call check(yoke_sum(exec, a(first:last, first:last)) == 0, "the sum of an empty section")
    end do
    call check(yoke_sum(exec, a) == 16, "empty sections change nothing")
    call yoke_deallocate(a)
  end subroutine

  subroutine flushing_caller()
    use, intrinsic :: ieee_arithmetic
    real(real32), pointer :: x(:)
    call yoke_allocate(exec, x, [3])
    call yoke_fill(exec, transfer(1_int32, 0.0), x)
    if (ieee_support_underflow_control(0.0)) call ieee_set_underflow_mode(gradual=.false.)
    call check(transfer(yoke_sum(exec, x), 0_int32) == 3, "a subnormal sum")
    call yoke_deallocate(x)
  end subroutine

  subroutine mistakes()
    real(real64), pointer :: x(:), part(:)
    real(real64) :: total, deep(1, 1, 1, 1, 1, 1, 1)
    type(yoke_space) :: other
    call yoke_allocate(exec, x, [4], "pressure", stat=stat)
    call check(stat == yoke_ok, "stat is 0 after success")
    total = yoke_dot(exec, x, x(1:3), stat, message)
    call check_refusal(yoke_bad_argument, 'dot: x ("pressure") has 4 elements')
    total = yoke_sum(other, x, stat, message)
    call check_refusal(yoke_bad_argument, "the space is null")
    call yoke_select_space(other, "cuda:200   ", stat, message)
    call check_refusal(yoke_no_gpu, "no GPU")
    call yoke_allocate(exec, part, [-2], stat=stat, errmsg=message)
    call check_refusal(yoke_bad_argument, "cannot be negative")
    call yoke_allocate(exec, part, [2_int64**47], stat=stat, errmsg=message)
    call check_refusal(yoke_out_of_memory, "out of memory")
    call check(.not. associated(part), "a failed allocation leaves a null pointer")
    call yoke_scale(exec, 2d0, deep, stat, message)
    call check_refusal(yoke_bad_argument, "ranks go from 0 to 6")
    part => x(2:)
    call yoke_deallocate(part, stat, message)
    call check_refusal(yoke_bad_argument, "not to an array from yoke_allocate")
    call yoke_deallocate(x)
    call yoke_deallocate(x, stat, message)
    call check_refusal(yoke_bad_argument, "not to an array from yoke_allocate")
  end subroutine
end program
