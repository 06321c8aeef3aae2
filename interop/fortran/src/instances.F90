! Makes a module of each .inc file for each element type. Their generic names merge in `yoke`.
! No macro may name a module, since CMake's Makefiles would look for a file of the macro's name.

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

#define SORTER(NAME, VALUE_TYPE, VALUE_CODE) \
  subroutine NAME(exec, keys, values, stat, errmsg); \
    type(yoke_space), intent(in) :: exec; \
    ELEMENT, intent(inout), target :: keys(:); \
    VALUE_TYPE, intent(inout), target :: values(..); \
    REPORTS; \
    call finish(c_sort_with_values(exec%handle, c_view_of(keys, CODE), c_transposed(c_view_of(values, VALUE_CODE))), stat, errmsg); \
  end subroutine

#define FILLER(NAME, SEED_TYPE, C_FILL) \
  subroutine NAME(exec, seed, x, stat, errmsg); \
    type(yoke_space), intent(in) :: exec; \
    SEED_TYPE, intent(in) :: seed; \
    ELEMENT, intent(inout), target :: x(..); \
    REPORTS; \
    call finish(C_FILL(exec%handle, int(seed, c_int64_t), c_transposed(c_view_of(x, CODE))), stat, errmsg); \
  end subroutine

#define ELEMENT integer(c_int32_t)
#define CODE i32
module yoke_detail_storage_i32
#include "storage.inc"
end module
module yoke_detail_particles_i32
#include "particles.inc"
end module
module yoke_detail_i32_by_i32
#define INDICES integer(c_int32_t)
#define INDEX_CODE i32
#include "indexed.inc"
end module
module yoke_detail_i32_by_i64
#define INDICES integer(c_int64_t)
#define INDEX_CODE i64
#include "indexed.inc"
end module
#undef ELEMENT
#undef CODE

#define ELEMENT integer(c_int64_t)
#define CODE i64
module yoke_detail_storage_i64
#include "storage.inc"
end module
module yoke_detail_particles_i64
#include "particles.inc"
end module
module yoke_detail_i64_by_i32
#define INDICES integer(c_int32_t)
#define INDEX_CODE i32
#include "indexed.inc"
end module
module yoke_detail_i64_by_i64
#define INDICES integer(c_int64_t)
#define INDEX_CODE i64
#include "indexed.inc"
end module
#undef ELEMENT
#undef CODE

#define REAL_ELEMENT

#define ELEMENT real(c_float)
#define CODE f32
#define STORAGE yoke_detail_storage_f32
module yoke_detail_storage_f32
#include "storage.inc"
end module
module yoke_detail_particles_f32
#include "particles.inc"
end module
module yoke_detail_f32_by_i32
#define INDICES integer(c_int32_t)
#define INDEX_CODE i32
#include "indexed.inc"
end module
module yoke_detail_f32_by_i64
#define INDICES integer(c_int64_t)
#define INDEX_CODE i64
#include "indexed.inc"
end module
module yoke_detail_vector_f32
#include "vector.inc"
end module
module yoke_detail_reductions_f32
#include "reductions.inc"
end module
module yoke_detail_solvers_f32
#include "solvers.inc"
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
module yoke_detail_particles_f64
#include "particles.inc"
end module
module yoke_detail_f64_by_i32
#define INDICES integer(c_int32_t)
#define INDEX_CODE i32
#include "indexed.inc"
end module
module yoke_detail_f64_by_i64
#define INDICES integer(c_int64_t)
#define INDEX_CODE i64
#include "indexed.inc"
end module
module yoke_detail_vector_f64
#include "vector.inc"
end module
module yoke_detail_reductions_f64
#include "reductions.inc"
end module
module yoke_detail_solvers_f64
#include "solvers.inc"
end module
module yoke_detail_matrix_f64
#include "matrix.inc"
end module
#undef ELEMENT
#undef CODE
#undef STORAGE
