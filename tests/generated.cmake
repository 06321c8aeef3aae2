# Users' kernels from a seed, as each compiler builds them.

set(YOKE_GENERATED_KERNELS 12 CACHE STRING "How many kernels the tests generate, rounded up to a dozen")
set(YOKE_GENERATED_SEED 1 CACHE STRING "The seed of the generated kernels")
find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  return()
endif()

add_library(generated_test OBJECT generated/compare_test.cpp)
target_link_libraries(generated_test PUBLIC yoke_test_main)
yoke_set_flags(generated_test)
yoke_skip_optimising(generated/compare_test.cpp)

# A second C++ compiler, which CMake does not know.
function(add_clang_kernels program file)
  set(CMAKE_CXX_COMPILER_ID Clang)
  _yoke_kernel_flags(FALSE FALSE)
  set(folders "$<TARGET_PROPERTY:yoke_test_main,INTERFACE_INCLUDE_DIRECTORIES>")
  add_custom_command(OUTPUT ${file}.o DEPENDS ${file} DEPFILE ${file}.d COMMAND_EXPAND_LISTS VERBATIM
                     COMMAND ${YOKE_TEST_CLANG} -std=c++20 -O3 -fPIC -DYOKE_KERNELS ${host_flags}
                             "-I$<JOIN:$<FILTER:${folders},EXCLUDE,^/usr/include$>,;-I>" -MD -MF ${file}.d -c ${file} -o ${file}.o)
  target_sources(${program} PRIVATE ${file}.o)
endfunction()

set(compilers host)
if(YOKE_HAS_CUDA)
  list(APPEND compilers nvcc)
endif()
find_program(YOKE_TEST_CLANG NAMES clang++ clang++-22 DOC "A clang++ for the generated kernels")
if(YOKE_TEST_CLANG AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT YOKE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND compilers clang)
endif()

math(EXPR last "${YOKE_GENERATED_KERNELS} - 1")
foreach(compiler IN LISTS compilers)
  set(program generated-${compiler})
  yoke_add_program(${program})
  target_link_libraries(${program} PRIVATE generated_test)
  target_compile_options(${program} PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=,>-w)  # They are no model code.
  foreach(first RANGE 0 ${last} 12)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/generated-${compiler}-${YOKE_GENERATED_SEED}-${first}.cpp)
    add_custom_command(OUTPUT ${file} DEPENDS generated/generate.py
                       COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generated/generate.py ${YOKE_GENERATED_SEED} ${first} 12 ${file})
    if(compiler STREQUAL "clang")
      add_clang_kernels(${program} ${file})
    elseif(compiler STREQUAL "host")
      yoke_add_kernels(${program} HOST_ONLY ${file})
    else()
      yoke_add_kernels(${program} ${file})
    endif()
  endforeach()

  foreach(set IN LISTS instruction_sets)
    add_backend_test(generated/${compiler}/${set} cpu:3 COMMAND ${program} ENVIRONMENT YOKE_ISA=${set})
  endforeach()
  foreach(backend serial sim)
    add_backend_test(generated/${compiler}/${backend} ${backend} COMMAND ${program})
  endforeach()
endforeach()
if(YOKE_HAS_CUDA)
  add_backend_test(generated/nvcc/cuda cuda COMMAND generated-nvcc)
endif()
