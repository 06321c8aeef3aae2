! yoke.h in Fortran's terms, as far as the module needs it.
module yoke_detail_bindings
  use, intrinsic :: iso_c_binding
  implicit none

  enum, bind(c)
    enumerator :: yoke_ok = 0, yoke_bad_argument, yoke_out_of_memory, yoke_no_gpu, yoke_gpu_failure, yoke_system_failure
    enumerator :: yoke_host = 0, yoke_pinned, yoke_unified, yoke_device
    enumerator :: yoke_zero = 0, yoke_nearest, yoke_wrap
    enumerator :: yoke_exact = 0, yoke_fast
    enumerator :: f32 = 1, f64 = 2, i32 = 5, i64 = 6
    enumerator :: column_major = 1
  end enum

  type, bind(c) :: c_view
    type(c_ptr) :: data, label
    integer(c_int) :: type, memory, owner, rank
    integer(c_int64_t) :: extents(6), strides(6)
  end type

  abstract interface
    integer(c_int) function on_space(space) bind(c)
      import
      type(c_ptr), value :: space
    end function

    integer(c_int) function on_two_views(space, a, b) bind(c)
      import
      type(c_ptr), value :: space
      type(c_view), value :: a, b
    end function

    integer(c_int) function on_three_views(space, a, b, c) bind(c)
      import
      type(c_ptr), value :: space
      type(c_view), value :: a, b, c
    end function

    integer(c_int) function on_four_views(space, a, b, c, d) bind(c)
      import
      type(c_ptr), value :: space
      type(c_view), value :: a, b, c, d
    end function

    integer(c_int) function on_five_views(space, a, b, c, d, e) bind(c)
      import
      type(c_ptr), value :: space
      type(c_view), value :: a, b, c, d, e
    end function

    integer(c_int) function to_number(space, x, result) bind(c)
      import
      type(c_ptr), value :: space
      type(c_view), value :: x
      real(c_double), intent(inout) :: result
    end function

    integer(c_int) function pair_to_number(space, x, y, result) bind(c)
      import
      type(c_ptr), value :: space
      type(c_view), value :: x, y
      real(c_double), intent(inout) :: result
    end function

    integer(c_int) function on_three_with_indices(space, a, b, c, first) bind(c)
      import
      type(c_ptr), value :: space
      type(c_view), value :: a, b, c
      integer(c_int), value :: first
    end function

    subroutine freeing(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
  end interface

  ! A module may call each of these in one place only: gfortran 12 forgets `value` in a second.
  procedure(on_space), bind(c, name="yoke_fence") :: c_fence
  procedure(on_space), bind(c, name="yoke_space_memory") :: c_space_memory
  procedure(on_two_views), bind(c, name="yoke_copy") :: c_copy
  procedure(on_two_views), bind(c, name="yoke_fill_indirect") :: c_fill
  procedure(on_two_views), bind(c, name="yoke_scale_indirect") :: c_scale
  procedure(on_two_views), bind(c, name="yoke_sum_into") :: c_sum_into
  procedure(on_two_views), bind(c, name="yoke_norm1_into") :: c_norm1_into
  procedure(on_two_views), bind(c, name="yoke_norm2_into") :: c_norm2_into
  procedure(on_two_views), bind(c, name="yoke_norm_max_into") :: c_norm_max_into
  procedure(on_two_views), bind(c, name="yoke_minimum_into") :: c_minimum_into
  procedure(on_two_views), bind(c, name="yoke_maximum_into") :: c_maximum_into
  procedure(on_three_views), bind(c, name="yoke_dot_into") :: c_dot_into
  procedure(on_three_views), bind(c, name="yoke_add") :: c_add
  procedure(on_three_views), bind(c, name="yoke_multiply") :: c_multiply
  procedure(on_three_views), bind(c, name="yoke_axpy_indirect") :: c_axpy
  procedure(on_four_views), bind(c, name="yoke_axpby_indirect") :: c_axpby
  procedure(on_four_views), bind(c, name="yoke_triad_indirect") :: c_triad
  procedure(on_five_views), bind(c, name="yoke_gemv_indirect") :: c_gemv
  procedure(on_five_views), bind(c, name="yoke_gemm_batched_indirect") :: c_gemm_batched
  procedure(to_number), bind(c, name="yoke_sum") :: c_sum
  procedure(to_number), bind(c, name="yoke_norm1") :: c_norm1
  procedure(to_number), bind(c, name="yoke_norm2") :: c_norm2
  procedure(to_number), bind(c, name="yoke_norm_max") :: c_norm_max
  procedure(to_number), bind(c, name="yoke_minimum") :: c_minimum
  procedure(to_number), bind(c, name="yoke_maximum") :: c_maximum
  procedure(to_number), bind(c, name="yoke_exact_sum") :: c_exact_sum
  procedure(pair_to_number), bind(c, name="yoke_dot") :: c_dot
  procedure(pair_to_number), bind(c, name="yoke_exact_dot") :: c_exact_dot
  procedure(on_two_views), bind(c, name="yoke_exact_sum_into") :: c_exact_sum_into
  procedure(on_three_views), bind(c, name="yoke_exact_dot_into") :: c_exact_dot_into
  procedure(on_three_with_indices), bind(c, name="yoke_bin") :: c_bin
  procedure(on_three_with_indices), bind(c, name="yoke_gather") :: c_gather
  procedure(freeing), bind(c, name="yoke_space_free") :: c_space_free
  procedure(freeing), bind(c, name="yoke_csr_free") :: c_csr_free

  interface
    type(c_ptr) function c_message() bind(c, name="yoke_message")
      import
    end function

    integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function

    integer(c_int) function c_space_select(name, space) bind(c, name="yoke_space_select")
      import
      character(kind=c_char), intent(in), optional :: name(*)
      type(c_ptr), intent(inout) :: space
    end function

    type(c_ptr) function c_space_name(space) bind(c, name="yoke_space_name")
      import
      type(c_ptr), value :: space
    end function

    integer(c_int) function c_array_create(space, type, rank, extents, layout, memory, label, array) &
        bind(c, name="yoke_array_create")
      import
      type(c_ptr), value :: space
      integer(c_int), value :: type, rank, layout, memory
      integer(c_int64_t), intent(in) :: extents(*)
      character(kind=c_char), intent(in) :: label(*)
      type(c_ptr), intent(inout) :: array
    end function

    type(c_view) function c_array_view(array) bind(c, name="yoke_array_view")
      import
      type(c_ptr), value :: array
    end function

    type(c_view) function c_transposed(x) bind(c, name="yoke_transposed")
      import
      type(c_view), value :: x
    end function

    integer(c_int) function c_prefetch(space, x, towards) bind(c, name="yoke_prefetch")
      import
      type(c_ptr), value :: space
      type(c_view), value :: x
      integer(c_int), value :: towards
    end function

    integer(c_int) function c_fill_uniform(space, seed, x) bind(c, name="yoke_fill_uniform")
      import
      type(c_ptr), value :: space
      integer(c_int64_t), value :: seed
      type(c_view), value :: x
    end function

    integer(c_int) function c_fill_normal(space, seed, x) bind(c, name="yoke_fill_normal")
      import
      type(c_ptr), value :: space
      integer(c_int64_t), value :: seed
      type(c_view), value :: x
    end function

    integer(c_int) function c_sort_with_values(space, keys, values) bind(c, name="yoke_sort_with_values")
      import
      type(c_ptr), value :: space
      type(c_view), value :: keys, values
    end function

    integer(c_int) function c_sort(space, keys) bind(c, name="yoke_sort")
      import
      type(c_ptr), value :: space
      type(c_view), value :: keys
    end function

    integer(c_int) function c_argsort(space, keys, order, first) bind(c, name="yoke_argsort")
      import
      type(c_ptr), value :: space
      type(c_view), value :: keys, order
      integer(c_int), value :: first
    end function

    integer(c_int) function c_compact(space, mask, indices, first, count) bind(c, name="yoke_compact")
      import
      type(c_ptr), value :: space
      type(c_view), value :: mask, indices
      integer(c_int), value :: first
      integer(c_int64_t), intent(inout) :: count
    end function

    integer(c_int) function c_scatter_sum(space, cell_of, terms, largest_term, sums, first) bind(c, name="yoke_scatter_sum")
      import
      type(c_ptr), value :: space
      type(c_view), value :: cell_of, terms, sums
      real(c_double), value :: largest_term
      integer(c_int), value :: first
    end function

    integer(c_int) function c_argmax_abs(space, x, result) bind(c, name="yoke_argmax_abs")
      import
      type(c_ptr), value :: space
      type(c_view), value :: x
      integer(c_int64_t), intent(inout) :: result
    end function

    integer(c_int) function c_gemm(space, alpha, a, b, beta, c, math) bind(c, name="yoke_gemm_indirect")
      import
      type(c_ptr), value :: space
      type(c_view), value :: alpha, a, b, beta, c
      integer(c_int), value :: math
    end function

    integer(c_int) function c_sum_along(space, axis, x, out) bind(c, name="yoke_sum_along")
      import
      type(c_ptr), value :: space
      integer(c_int), value :: axis
      type(c_view), value :: x, out
    end function

    integer(c_int) function c_convolve(space, filter, x, y, boundary) bind(c, name="yoke_convolve")
      import
      type(c_ptr), value :: space
      type(c_view), value :: filter, x, y
      integer(c_int), value :: boundary
    end function

    integer(c_int) function c_csr_create(space, rows, columns, row_starts, column_indices, values, first, matrix) &
        bind(c, name="yoke_csr_create")
      import
      type(c_ptr), value :: space
      integer(c_int64_t), value :: rows, columns
      type(c_view), value :: row_starts, column_indices, values
      integer(c_int), value :: first
      type(c_ptr), intent(inout) :: matrix
    end function

    integer(c_int) function c_spmv(space, alpha, a, x, beta, y) bind(c, name="yoke_spmv_indirect")
      import
      type(c_ptr), value :: space, a
      type(c_view), value :: alpha, x, beta, y
    end function

    ! The rest are in descriptors.cpp.

    type(c_view) function c_view_of(x, type) bind(c, name="yoke_detail_fortran_view")
      import
      type(*), target :: x(..)
      integer(c_int), value :: type
    end function

    real(c_float) function c_narrow(value) bind(c, name="yoke_detail_fortran_narrow")
      import
      real(c_double), value :: value
    end function

    logical(c_bool) function c_keep(array, bytes) bind(c, name="yoke_detail_fortran_keep")
      import
      type(c_ptr), value :: array
      integer(c_int64_t), value :: bytes
    end function

    logical(c_bool) function c_release(data) bind(c, name="yoke_detail_fortran_release")
      import
      type(c_ptr), value :: data
    end function
  end interface
end module
