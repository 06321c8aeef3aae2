! Makes the modules BY_I32 and BY_I64 of indexed.inc, for one ELEMENT type.
#define INDICES integer(c_int32_t)
#define INDEX_CODE i32
module BY_I32
#include "indexed.inc"
end module
#undef INDICES
#undef INDEX_CODE
#undef BY_I32

#define INDICES integer(c_int64_t)
#define INDEX_CODE i64
module BY_I64
#include "indexed.inc"
end module
#undef INDICES
#undef INDEX_CODE
#undef BY_I64
