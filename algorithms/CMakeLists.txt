yoke_add_headers(yoke_algorithms_headers yoke_serial_headers yoke_cpu_headers yoke_cuda_headers yoke_sim_headers)
yoke_add_objects(yoke_algorithms
  SOURCES src/checks.cpp src/compare.cpp src/copy.cpp src/difference.cpp src/exact_sum.cpp src/launch.cpp src/math.cpp
          src/matrix.cpp src/overlap.cpp src/plan_loops.cpp src/solve_batched.cpp src/solvers/cycle.cpp src/solvers/solve.cpp
          src/sparse/market_lines.cpp src/sparse/market_parser.cpp src/sparse/matrix_market.cpp src/sparse/product.cpp
          src/sum_along.cpp
  USES yoke_algorithms_headers)
yoke_list_kernels(algorithm_kernels src/compact.cpp src/convolve.cpp src/gather.cpp src/random.cpp src/scatter_sum.cpp src/sort.cpp)
yoke_list_kernels(algorithm_kernels src/solvers/preconditioners.cpp src/solvers/scalars.cpp
                  src/sparse/csr.cpp src/sparse/models.cpp src/sparse/storage.cpp src/sparse/triplets.cpp)
_yoke_add_kernel_files(yoke_algorithms FILES ${algorithm_kernels})

# Users' loops call these, whether or not the library has SIMD kernels of its own.
function(yoke_add_math_variants name)
  yoke_add_objects(yoke_math_${name} SOURCES src/math_variants.cpp USES yoke_algorithms_headers)
  target_compile_options(yoke_math_${name} PRIVATE -O3 -fopenmp-simd -fno-trapping-math -fno-lto -mavx2 -mfma ${ARGN})
endfunction()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  yoke_add_math_variants(avx2 -mno-avx512f)
  yoke_add_math_variants(avx512 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mprefer-vector-width=512)
endif()

# What a CHECKED target links, in order to learn of its kernels' calls of the C library.
add_library(yoke_libm_watch STATIC src/libm_watch.cpp)
add_library(yoke::libm_watch ALIAS yoke_libm_watch)
set_target_properties(yoke_libm_watch PROPERTIES EXPORT_NAME libm_watch POSITION_INDEPENDENT_CODE ON)
target_link_libraries(yoke_libm_watch PRIVATE yoke)
yoke_set_flags(yoke_libm_watch)
target_compile_options(yoke_libm_watch PRIVATE -fno-lto)
set(list ${PROJECT_SOURCE_DIR}/core/include/yoke/core/libm_calls.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
file(READ ${list} text)
string(REGEX MATCHALL "(NARY|SINCOS)\\([a-z0-9]+\\)" wraps "${text}")
list(TRANSFORM wraps REPLACE ".*\\((.*)\\)" "--wrap=\\1,--wrap=\\1f")
list(JOIN wraps "," wraps)
# The first option takes the wrappers in even if only a later library needs them.
target_link_options(yoke_libm_watch INTERFACE "LINKER:--undefined=__wrap_exp,${wraps}")
