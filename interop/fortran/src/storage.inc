! The procedures for one ELEMENT type, whose yoke_type is CODE, that do no arithmetic.
  use yoke_detail_spaces
  implicit none
  private
  public :: yoke_allocate, yoke_deallocate, yoke_copy, yoke_fill, yoke_prefetch, view, flat

  !> Points x at zeroed elements, by default in the space's own memory. A scalar needs no extents.
  interface yoke_allocate
    module procedure allocate_0, allocate_1, allocate_2, allocate_3, allocate_4, allocate_5, allocate_6
    module procedure allocate_long_1, allocate_long_2, allocate_long_3, allocate_long_4, allocate_long_5, allocate_long_6
  end interface

  !> Frees what yoke_allocate gave, and nullifies x. Queued work may still be using it.
  interface yoke_deallocate
    module procedure deallocate
  end interface

  interface yoke_copy
    module procedure copy
  end interface

  interface yoke_fill
    module procedure fill
  end interface

  interface yoke_prefetch
    module procedure prefetch
  end interface

  ! With its subscripts as they are.
  interface view
    module procedure view_of
  end interface

  ! With its dimensions reversed, so that yoke walks it in array element order.
  interface flat
    module procedure flat_view_of
  end interface

contains

  type(c_view) function view_of(x)
    ELEMENT, target :: x(..)
    view_of = c_view_of(x, CODE)
  end function

  type(c_view) function flat_view_of(x)
    ELEMENT, target :: x(..)
    flat_view_of = c_transposed(view_of(x))
  end function

  ! Null after a failure.
  type(c_ptr) function reserve(exec, extents, label, memory, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    integer(c_int64_t), intent(in) :: extents(:)
    character(*), intent(in), optional :: label
    integer, intent(in), optional :: memory
    REPORTS
    ELEMENT :: sample
    integer(c_int64_t) :: stored(size(extents))
    character(:), allocatable :: name
    type(c_ptr) :: array
    type(c_view) :: made
    integer(c_int) :: status

    reserve = c_null_ptr
    name = ""
    if (present(label)) name = trim(label)
    stored = extents
    if (any(extents == 0)) stored = merge(1_c_int64_t, extents, extents >= 0) ! It still needs an address.
    status = c_array_create(exec%handle, CODE, size(extents), stored, column_major, or_else(memory, yoke_device), &
                            name//c_null_char, array)
    call finish(status, stat, errmsg)
    if (status /= yoke_ok) return
    if (c_keep(array, product(stored)*c_sizeof(sample))) then
      made = c_array_view(array)
      reserve = made%data
    else
      call finish(yoke_out_of_memory, stat, errmsg, "yoke_allocate: out of memory")
    end if
  end function

  subroutine allocate_0(exec, x, label, memory, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, pointer, intent(out) :: x
    character(*), intent(in), optional :: label
    integer, intent(in), optional :: memory
    REPORTS
    call c_f_pointer(reserve(exec, [integer(c_int64_t) ::], label, memory, stat, errmsg), x)
  end subroutine

  ALLOCATOR(allocate_1, (:), integer(c_int32_t), 1)
  ALLOCATOR(allocate_2, (:, :), integer(c_int32_t), 2)
  ALLOCATOR(allocate_3, (:, :, :), integer(c_int32_t), 3)
  ALLOCATOR(allocate_4, (:, :, :, :), integer(c_int32_t), 4)
  ALLOCATOR(allocate_5, (:, :, :, :, :), integer(c_int32_t), 5)
  ALLOCATOR(allocate_6, (:, :, :, :, :, :), integer(c_int32_t), 6)
  ALLOCATOR(allocate_long_1, (:), integer(c_int64_t), 1)
  ALLOCATOR(allocate_long_2, (:, :), integer(c_int64_t), 2)
  ALLOCATOR(allocate_long_3, (:, :, :), integer(c_int64_t), 3)
  ALLOCATOR(allocate_long_4, (:, :, :, :), integer(c_int64_t), 4)
  ALLOCATOR(allocate_long_5, (:, :, :, :, :), integer(c_int64_t), 5)
  ALLOCATOR(allocate_long_6, (:, :, :, :, :, :), integer(c_int64_t), 6)

  subroutine deallocate(x, stat, errmsg)
    ELEMENT, pointer, intent(inout) :: x(..)
    REPORTS
    type(c_view) :: whole
    logical :: released
    released = .false.
    if (associated(x)) then
      whole = view_of(x)
      released = c_release(whole%data)
    end if
    if (.not. released) then
      call finish(yoke_bad_argument, stat, errmsg, "yoke_deallocate: the pointer is not to an array from yoke_allocate")
      return
    end if
    select rank (x)
    rank (0); nullify (x)
    rank (1); nullify (x)
    rank (2); nullify (x)
    rank (3); nullify (x)
    rank (4); nullify (x)
    rank (5); nullify (x)
    rank (6); nullify (x)
    end select
    call finish(yoke_ok, stat, errmsg)
  end subroutine

  subroutine copy(exec, from, to, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: from(..)
    ELEMENT, intent(inout), target :: to(..)
    REPORTS
    call finish(c_copy(exec%handle, view(from), view(to)), stat, errmsg)
  end subroutine

  subroutine fill(exec, value, x, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: value
    ELEMENT, intent(inout), target :: x(..)
    REPORTS
    call finish(c_fill(exec%handle, view(value), view(x)), stat, errmsg)
  end subroutine

  subroutine prefetch(exec, x, towards, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    ELEMENT, intent(in), target :: x(..)
    integer, intent(in), optional :: towards
    REPORTS
    call finish(c_prefetch(exec%handle, view(x), or_else(towards, yoke_device)), stat, errmsg)
  end subroutine
