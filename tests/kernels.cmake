# Users' kernels, as whole programs see them.

yoke_add_program(heat-checked)
yoke_add_kernels(heat-checked CHECKED ${PROJECT_SOURCE_DIR}/examples/heat/heat.cpp)

function(add_example_test example)
  foreach(backends cpu:1,cpu:2,cpu:3,cpu:7 sim cuda)
    string(REGEX MATCH "^[a-z]+" backend ${backends})
    add_backend_test(example/${example}/${backend} ${backend}
                     COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${example}> -DWORK=${example}-${backend} -DBACKENDS=${backends}
                             -P ${CMAKE_CURRENT_SOURCE_DIR}/process/same_output.cmake)
  endforeach()
endfunction()
foreach(example blur cg deposit heat heat-checked)
  add_example_test(${example})
endforeach()

# The example prints a match for `output` on every backend and instruction set.
function(add_fingerprint_test example output)
  foreach(backend serial cpu:2 cpu:7 sim cuda)
    add_backend_test(example/${example}/${backend} ${backend} COMMAND ${example} CODE 0 OUTPUT "${output}")
  endforeach()
  foreach(set IN LISTS instruction_sets)
    add_backend_test(example/${example}/${set} cpu:3 COMMAND ${example} ENVIRONMENT YOKE_ISA=${set} CODE 0 OUTPUT "${output}")
  endforeach()
endfunction()
add_fingerprint_test(md "energy drift.*fingerprint after 1000 steps: 3acbd6072c929f82")
add_backend_test(example/md/bad-size cpu COMMAND md 6x CODE 2 OUTPUT "usage: md")
add_fingerprint_test(euler "axis 2: mean error.*fingerprint 3fb08fd9804b0c9a")

yoke_add_program(reported)
yoke_add_kernels(reported REPORT process/reported.cpp)
foreach(backend cpu:3 sim cuda)
  add_backend_test(profile/regions/${backend} ${backend} COMMAND reported ENVIRONMENT YOKE_PROFILE=1
                   CODE 0 OUTPUT "\nphysics +${backend}[:0]* [ |]+2 .*\n  hydro +${backend}[:0]* [ |]+1 [^\n]*\n    unrolled ")
endforeach()
add_backend_test(profile/registers cuda COMMAND reported ENVIRONMENT YOKE_PROFILE=1
                 CODE 0 OUTPUT "registers +local bytes.* searching [^\n]* [1-9][0-9] +512\n")

if("avx2" IN_LIST instruction_sets AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT YOKE_SANITIZE)
  yoke_add_program(inlined-math process/counted_math.cpp)
  yoke_add_kernels(inlined-math process/inlined_math.cpp)
  add_backend_test(inlined-math/avx2 cpu:1 COMMAND inlined-math ENVIRONMENT YOKE_ISA=avx2 CODE 0 OUTPUT "^0 scalar calls")
  add_backend_test(inlined-math/serial serial COMMAND inlined-math CODE 0 OUTPUT "^2000 scalar calls")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_backend_test(profile/simd/lanes cpu:3 COMMAND reported ENVIRONMENT YOKE_PROFILE=1 CODE 0 OUTPUT "SIMD.* unrolled [^\n]* (99|100)[.0-9]*%")
    add_backend_test(profile/simd/scalar cpu:3 COMMAND reported ENVIRONMENT YOKE_PROFILE=1 CODE 0 OUTPUT " searching [^\n]* <1%")
  endif()
endif()

yoke_add_program(launches process/heap_count.cpp)
yoke_add_kernels(launches process/launches.cpp)
foreach(backend serial cpu:3 cuda)
  add_backend_test(no-heap/${backend} ${backend} COMMAND launches CODE 0 OUTPUT "^allocations: some to start, 0 to launch\n$")
endforeach()
foreach(backend serial cpu:3 sim cuda)
  add_backend_test(profile/kernels/${backend} ${backend} COMMAND launches ENVIRONMENT YOKE_PROFILE=1
                   CODE 0 OUTPUT "yoke profile.*\nnumber +${backend}[:0]* [ |]+5 +[0-9.]+ [mun]?s +[0-9.]+ [mun]?s")
  add_backend_test(profile/copies/${backend} ${backend} COMMAND launches ENVIRONMENT YOKE_PROFILE=1
                   CODE 0 OUTPUT "\ncopy [a-z]+ to host +${backend}[:0]* [ |]+1 [^\n]* 1 MiB +1 MiB")
endforeach()
add_backend_test(profile/off cpu COMMAND launches ENVIRONMENT YOKE_PROFILE=off CODE 0 OUTPUT "^allocations[^\n]*\n$")

# The compiler alone, on a file that nothing else builds.
function(add_compile_test name code message)
  list(TRANSFORM header_folders PREPEND -I OUTPUT_VARIABLE includes)
  add_backend_test(compile/${name} serial CODE ${code} OUTPUT "${message}"
                   COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only ${includes} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/package/mistakes.cpp)
endfunction()
get_target_property(header_folders yoke INTERFACE_INCLUDE_DIRECTORIES)
add_compile_test(added 0 "^$" -DYOKE_KERNELS)
add_compile_test(not-added 1 "mistakes.cpp.* launches a kernel, so add it to its target with yoke_add_kernels")
add_compile_test(fast-math 1 "refuses -ffast-math" -DYOKE_KERNELS -ffast-math)
add_compile_test(wrong-rank 1 "one yoke::Index per dimension" -DYOKE_KERNELS -DWRONG_RANK)
add_compile_test(array-subscript 1 "error: [^\n]*no subscripts. in a kernel, capture its view" -DYOKE_KERNELS -DARRAY_SUBSCRIPT)
add_compile_test(array-copy 1 "error: [^\n]*cannot be copied. in a kernel, capture its view" -DYOKE_KERNELS -DARRAY_COPY)
add_compile_test(take-by-value 1 "error: [^\n]*must have a const .void take" -DYOKE_KERNELS -DTAKE_BY_VALUE)
add_compile_test(version 0 "^$" -DYOKE_KERNELS -DMAJOR=${PROJECT_VERSION_MAJOR} -DMINOR=${PROJECT_VERSION_MINOR}
                 -DPATCH=${PROJECT_VERSION_PATCH})
add_compile_test(no-limits 1 "error: [^\n]*specialise std::numeric_limits" -DNO_LIMITS)

if(NOT YOKE_HAS_CUDA)
  return()
endif()

add_library(trace-tool MODULE cuda/trace_tool.cpp)
target_link_libraries(trace-tool PRIVATE CUDA::toolkit)
yoke_set_flags(trace-tool)
add_backend_test(nvtx cpu COMMAND launches ENVIRONMENT NVTX_INJECTION64_PATH=$<TARGET_FILE:trace-tool>
                 CODE 0 OUTPUT "^.a label too long for a small string..count..number..tiles.")

add_backend_test(nvtx/regions cpu COMMAND reported ENVIRONMENT NVTX_INJECTION64_PATH=$<TARGET_FILE:trace-tool>
                 CODE 0 OUTPUT ".physics.hydro.unrolled...searching..")

yoke_add_program(faulty-kernel)
yoke_add_kernels(faulty-kernel cuda/faulty_kernel.cpp)
add_backend_test(cuda/faulty-kernel cuda COMMAND faulty-kernel CODE 0 OUTPUT "Grid::with_scratch.*last kernels queued were \"greedy\"")

yoke_add_program(foreign-kernel)
yoke_add_kernels(foreign-kernel cuda/foreign_kernel.cpp)
set_target_properties(foreign-kernel PROPERTIES CUDA_ARCHITECTURES 87-real)  # Only Jetson Orin runs it.
add_backend_test(cuda/foreign-kernel cuda COMMAND foreign-kernel CODE 0
                 OUTPUT "step on cuda:0: .* has compute capability [0-9.]+, but the kernel's file was built for 87")

add_subdirectory(link_order)
foreach(level 0 2)
  yoke_add_program(host-first-O${level} $<TARGET_OBJECTS:host_only_${level}> $<TARGET_OBJECTS:both_sides_${level}>)
  yoke_add_program(host-last-O${level} $<TARGET_OBJECTS:both_sides_${level}> $<TARGET_OBJECTS:host_only_${level}>)
  foreach(program host-first-O${level} host-last-O${level})
    set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${program} PRIVATE CUDA::cudart_static)
    add_backend_test(link-order/${program}/cpu cpu COMMAND ${program} CODE 0 OUTPUT "^CPU, CPU, CPU, $")
    add_backend_test(link-order/${program}/cuda cuda COMMAND ${program} CODE 0 OUTPUT "^GPU, CPU, mark on cuda:0: .* without HOST_ONLY")
  endforeach()
endforeach()
