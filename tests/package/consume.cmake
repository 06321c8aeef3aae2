# Builds outside projects against a moved install. KOKKOS is the folder of Kokkos's package, and
# KOKKOS_DEVICES its backends.

include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
install_and_move()

function(check_example name)
  run(${CMAKE_COMMAND} -S ${EXAMPLES}/${name} -B ${WORK}/${name} "-DCMAKE_PREFIX_PATH=${PREFIX}"
      -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --no-warn-unused-cli ${ARGN})
  run(${CMAKE_COMMAND} --build ${WORK}/${name})
  if(NOT (name STREQUAL "with_kokkos" AND KOKKOS_DEVICES MATCHES "CUDA"))  # That Kokkos cannot start without a GPU.
    run(${WORK}/${name}/${name})
  endif()
endfunction()

check_example(saxpy)
file(STRINGS ${WORK}/saxpy/CMakeCache.txt cuda_compiler REGEX "^CMAKE_CUDA_COMPILER")
file(STRINGS ${WORK}/saxpy/compile_commands.json leaked REGEX "\"command\".* -(f|W|m)[a-z]")
if(cuda_compiler OR leaked)
  message(FATAL_ERROR "yoke's build leaked into its consumer: ${cuda_compiler} ${leaked}")
endif()

# The README's program, in a project as old as CMake allows.
file(READ ${SOURCE}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```[^`]*```cmake\n([^`]*)```" found "${readme}")
file(WRITE ${WORK}/readme/main.cpp "${CMAKE_MATCH_1}")
set(oldest 3.0)
if(CMAKE_VERSION VERSION_GREATER_EQUAL 4)
  set(oldest 3.5)
endif()
string(REPLACE "VERSION 3.25" "VERSION ${oldest}" project "${CMAKE_MATCH_2}")
file(WRITE ${WORK}/readme/CMakeLists.txt "${project}")
run(${CMAKE_COMMAND} -S readme -B readme/build "-DCMAKE_PREFIX_PATH=${PREFIX}" -DCMAKE_CXX_COMPILER=${COMPILER})
run(${CMAKE_COMMAND} --build readme/build)
run(readme/build/app)

set(configure ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/kernels -B ${WORK}/kernels "-DCMAKE_PREFIX_PATH=${PREFIX}"
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DEXAMPLES=${EXAMPLES} -DCMAKE_BUILD_TYPE=Release)
run(${configure} "-DCMAKE_CXX_FLAGS=-Wall -Wpedantic -Werror '-DGREETING=\"a, (b) > c\"'")
run(${CMAKE_COMMAND} --build ${WORK}/kernels)
run(${WORK}/kernels/consumer)
run(${WORK}/kernels/deposit/deposit)
file(STRINGS ${WORK}/kernels/compile_commands.json leaked REGEX "\"command\".*( -f|YOKE).*plain.cpp")
if(leaked)
  message(FATAL_ERROR "The kernels' flags leaked into a plain file: ${leaked}")
endif()
execute_process(COMMAND ${configure} -DCMAKE_CXX_FLAGS=-ffast-math OUTPUT_QUIET ERROR_VARIABLE refusal)
if(NOT refusal MATCHES "CMAKE_CXX_FLAGS has -ffast-math")
  message(FATAL_ERROR "-ffast-math was not refused: ${refusal}")
endif()

check_bystanders("-DCMAKE_PREFIX_PATH=${PREFIX}")

# Kokkos's nvcc_wrapper splits a path at its spaces.
file(CREATE_LINK "${PREFIX}" ${WORK}/linked SYMBOLIC)
set(kokkos_options -DKokkos_DIR=${KOKKOS} -DCMAKE_PREFIX_PATH=${WORK}/linked)

set(all_parts c fortran blas kokkos mpi)
set(examples power cg_fortran unchanged_blas with_kokkos heat_mpi)
foreach(part example IN ZIP_LISTS all_parts examples)
  if(part IN_LIST PARTS)
    check_example(${example} ${${part}_options})
  elseif(part STREQUAL "mpi")
    execute_process(COMMAND ${CMAKE_COMMAND} -S ${EXAMPLES}/${example} -B ${WORK}/${example} "-DCMAKE_PREFIX_PATH=${PREFIX}"
                            -DCMAKE_CXX_COMPILER=${COMPILER} OUTPUT_QUIET ERROR_VARIABLE refusal)
    if(NOT refusal MATCHES "mpi component was not built")
      message(FATAL_ERROR "A missing component was not named: ${refusal}")
    endif()
  endif()
endforeach()

if(EXISTS ${BUILD}/bin/yoke)
  run("${PREFIX}/bin/yoke" info)
endif()
