find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

# Only Highway's headers are used, so the library does not depend on it at run time.
find_path(YOKE_HIGHWAY_INCLUDE_DIR hwy/highway.h DOC "Highway's headers")
if(NOT YOKE_HIGHWAY_INCLUDE_DIR)
  message(FATAL_ERROR "Highway's headers were not found. Install libhwy-dev, or set YOKE_HIGHWAY_INCLUDE_DIR.")
endif()

yoke_add_headers(yoke_cpu_headers yoke_backends_headers)
yoke_add_objects(yoke_cpu
  SOURCES src/backend.cpp src/backlog.cpp src/contention.cpp src/crossover.cpp src/exact_sum.cpp src/gemm/plan.cpp src/gemm/product.cpp
          src/gemm/schedule.cpp src/hardware.cpp src/instruction_sets_${processor_family}.cpp src/pace.cpp
          src/patches.cpp src/reduce.cpp src/residency.cpp src/scan.cpp src/segments.cpp src/simd_probe.cpp src/sort.cpp
          src/seats.cpp src/team.cpp src/workers.cpp
  USES yoke_cpu_headers OpenMP::OpenMP_CXX)
target_include_directories(yoke_cpu SYSTEM PRIVATE ${YOKE_HIGHWAY_INCLUDE_DIR})
target_link_libraries(yoke PRIVATE OpenMP::OpenMP_CXX Threads::Threads)

# Compiles src/simd once more, for one Highway target, in the namespace `name`.
function(yoke_add_instruction_set name highway_target)
  yoke_add_objects(yoke_cpu_${name}
    SOURCES src/simd/axis_sums.cpp src/simd/copy.cpp src/simd/crossed_leaves.cpp src/simd/crossed_totals.cpp
            src/simd/elementwise.cpp src/simd/gather.cpp src/simd/gemm_pack.cpp src/simd/gemm_small.cpp
            src/simd/gemm_tile.cpp src/simd/gemv.cpp src/simd/gemv_columns.cpp src/simd/gemv_rows.cpp
            src/simd/probes.cpp src/simd/reduce.cpp src/simd/small_systems.cpp src/simd/spmv.cpp src/simd/table.cpp
    USES yoke_cpu_headers)
  target_include_directories(yoke_cpu_${name} SYSTEM PRIVATE ${YOKE_HIGHWAY_INCLUDE_DIR})
  target_compile_definitions(yoke_cpu_${name} PRIVATE YOKE_ISA=${name} HWY_COMPILE_ONLY_STATIC
                                                      HWY_BASELINE_TARGETS=${highway_target})
  set_property(TARGET yoke_cpu APPEND PROPERTY INSTRUCTION_SETS ${name})
endfunction()

if(processor_family STREQUAL "x86")
  yoke_add_instruction_set(avx512 HWY_AVX3)
  yoke_add_instruction_set(avx2 HWY_AVX2)
elseif(processor_family STREQUAL "arm")
  yoke_add_instruction_set(neon HWY_NEON)
endif()
yoke_add_instruction_set(portable HWY_SCALAR)
