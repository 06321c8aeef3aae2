! What does not depend on an element type: handles and errors.
module yoke_detail_spaces
  use yoke_detail_bindings
  implicit none

  !> A backend and one in-order queue. Copies share it, so free it once.
  type :: yoke_space
    type(c_ptr) :: handle = c_null_ptr !< A yoke_space* of yoke.h.
  end type

  !> A view of a sparse matrix in compressed rows.
  type :: yoke_csr
    type(c_ptr) :: handle = c_null_ptr !< A yoke_csr* of yoke.h.
  end type

  interface yoke_free
    module procedure free_space, free_csr
  end interface

contains

  !> Without a name, the space that YOKE_BACKEND names, or else a GPU, or else the CPU.
  subroutine yoke_select_space(exec, name, stat, errmsg)
    type(yoke_space), intent(out) :: exec
    character(*), intent(in), optional :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(name)) then
      call finish(c_space_select(trim(name)//c_null_char, exec%handle), stat, errmsg)
    else
      call finish(c_space_select(space=exec%handle), stat, errmsg)
    end if
  end subroutine

  !> Such as "cpu:16" or "cuda:0".
  function yoke_name(exec) result(name)
    type(yoke_space), intent(in) :: exec
    character(:), allocatable :: name
    call read_text(c_space_name(exec%handle), name)
  end function

  !> yoke_device for a GPU, and else yoke_host.
  integer function yoke_memory(exec)
    type(yoke_space), intent(in) :: exec
    yoke_memory = c_space_memory(exec%handle)
  end function

  !> Waits for all queued work.
  subroutine yoke_fence(exec, stat, errmsg)
    type(yoke_space), intent(in) :: exec
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_fence(exec%handle), stat, errmsg)
  end subroutine

  subroutine free_space(exec)
    type(yoke_space), intent(inout) :: exec
    call c_space_free(exec%handle)
    exec%handle = c_null_ptr
  end subroutine

  subroutine free_csr(matrix)
    type(yoke_csr), intent(inout) :: matrix
    call c_csr_free(matrix%handle)
    matrix%handle = c_null_ptr
  end subroutine

  ! Not a function, since gfortran keeps the length of such a result where all threads share it.
  subroutine read_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [c_strlen(address)])
    text = transfer(letters, repeat(" ", size(letters)))
  end subroutine

  ! Ends a call as Fortran's own statements do: a failure stops the program unless there is a stat.
  subroutine finish(status, stat, errmsg, reason)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(*), intent(in), optional :: reason ! In place of the C library's.
    character(:), allocatable :: message
    if (present(stat)) stat = status
    if (status == yoke_ok) return
    if (present(reason)) then
      message = reason
    else
      call read_text(c_message(), message)
    end if
    if (present(errmsg)) errmsg = message
    if (.not. present(stat)) error stop "yoke: "//message
  end subroutine

  integer(c_int) function or_else(given, default)
    integer, intent(in), optional :: given
    integer(c_int), intent(in) :: default
    or_else = default
    if (present(given)) or_else = given
  end function
end module
