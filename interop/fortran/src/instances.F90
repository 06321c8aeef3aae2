! Makes a module of each .inc file for each element type. Their generic names merge in `yoke`.

#define REPORTS integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg

! One for each rank, since gfortran would read an assumed-rank pointer before it is defined.
#define ALLOCATOR(NAME, SHAPE, INTEGER_TYPE, RANK) \
  subroutine NAME(exec, x, extents, label, memory, stat, errmsg); \
    type(yoke_space), intent(in) :: exec; \
    ELEMENT, pointer, intent(out) :: x SHAPE; \
    INTEGER_TYPE, intent(in) :: extents(RANK); \
    character(*), intent(in), optional :: label; \
    integer, intent(in), optional :: memory; \
    REPORTS; \
    call c_f_pointer(reserve(exec, int(extents, c_int64_t), label, memory, stat, errmsg), x, extents); \
  end subroutine

#define ELEMENT integer(c_int32_t)
#define CODE i32
module yoke_detail_storage_i32
#include "storage.inc"
end module
#undef ELEMENT
#undef CODE

#define ELEMENT integer(c_int64_t)
#define CODE i64
module yoke_detail_storage_i64
#include "storage.inc"
end module
#undef ELEMENT
#undef CODE

#define ELEMENT real(c_float)
#define CODE f32
#define STORAGE yoke_detail_storage_f32
module yoke_detail_storage_f32
#include "storage.inc"
end module
module yoke_detail_vector_f32
#include "vector.inc"
end module
module yoke_detail_reductions_f32
#include "reductions.inc"
end module
module yoke_detail_matrix_f32
#include "matrix.inc"
end module
#undef ELEMENT
#undef CODE
#undef STORAGE

#define ELEMENT real(c_double)
#define CODE f64
#define STORAGE yoke_detail_storage_f64
module yoke_detail_storage_f64
#include "storage.inc"
end module
module yoke_detail_vector_f64
#include "vector.inc"
end module
module yoke_detail_reductions_f64
#include "reductions.inc"
end module
module yoke_detail_matrix_f64
#include "matrix.inc"
end module
#undef ELEMENT
#undef CODE
#undef STORAGE
