! Sorts for keys of one ELEMENT type, whose yoke_type is CODE, and random numbers if it is real.
  use yoke_detail_spaces
  implicit none
  private
  public :: yoke_sort, yoke_sort_with_values

  interface yoke_sort; module procedure sort; end interface
  interface yoke_sort_with_values
    module procedure sort_with_i32, sort_with_i64, sort_with_f32, sort_with_f64
  end interface
#ifdef REAL_ELEMENT
  public :: yoke_fill_uniform, yoke_fill_normal
  interface yoke_fill_uniform; module procedure uniform, uniform_long; end interface
  interface yoke_fill_normal; module procedure normal, normal_long; end interface
#endif

contains

  subroutine sort(exec, keys, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(inout), target :: keys(:)
    REPORTS
    call finish(c_sort(exec%handle, c_view_of(keys, CODE)), stat, errmsg)
  end subroutine

  SORTER(sort_with_i32, integer(c_int32_t), i32)
  SORTER(sort_with_i64, integer(c_int64_t), i64)
  SORTER(sort_with_f32, real(c_float), f32)
  SORTER(sort_with_f64, real(c_double), f64)

#ifdef REAL_ELEMENT
  FILLER(uniform, integer(c_int32_t), c_fill_uniform)
  FILLER(uniform_long, integer(c_int64_t), c_fill_uniform)
  FILLER(normal, integer(c_int32_t), c_fill_normal)
  FILLER(normal_long, integer(c_int64_t), c_fill_normal)
#endif
