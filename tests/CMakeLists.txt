find_package(doctest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

add_library(yoke_test_main STATIC support/main.cpp)
target_include_directories(yoke_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(yoke_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(yoke_test_main PUBLIC yoke::yoke doctest::doctest Threads::Threads)
yoke_set_flags(yoke_test_main)
yoke_skip_optimising(support/main.cpp host/program_test.cpp host/report_test.cpp)

function(add_test_program name)
  yoke_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE yoke_test_main)
  target_compile_options(${name} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:-O1>)  # Halves the build.
endfunction()

yoke_add_program(test-launcher support/launcher.cpp)

# Runs COMMAND, a target or a path, with YOKE_BACKEND and ENVIRONMENT set. It is skipped where the hardware is missing.
# With OUTPUT, a regular expression, it must also print a match, print none for NEVER, and end with CODE.
function(add_backend_test name backend)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "CODE;OUTPUT;NEVER;LABEL" "COMMAND;ENVIRONMENT")
  list(POP_FRONT arg_COMMAND program)
  if(DEFINED arg_OUTPUT)
    set(expect ${CMAKE_COMMAND} -DCODE=${arg_CODE} "-DOUTPUT=${arg_OUTPUT}" "-DNEVER=${arg_NEVER}"
               -P ${CMAKE_CURRENT_SOURCE_DIR}/process/expect.cmake --)
  endif()
  if(TARGET ${program})
    set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}>)
  endif()
  add_test(NAME ${name} COMMAND test-launcher ${expect} ${program} ${arg_COMMAND})
  if(backend STREQUAL "cuda")
    list(APPEND arg_LABEL gpu)
  else()
    list(APPEND arg_ENVIRONMENT CUDA_VISIBLE_DEVICES=)
  endif()
  set(limits TIMEOUT 900)
  if(arg_LABEL MATCHES "large|slow")
    set(limits TIMEOUT 3600 RUN_SERIAL ON)
  endif()
  # Tests run more threads than a small machine has cores, where spinning would starve them.
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ${limits} LABELS "${arg_LABEL}"
                       ENVIRONMENT "YOKE_BACKEND=${backend};OMP_WAIT_POLICY=passive;${arg_ENVIRONMENT}")
endfunction()

add_library(yoke_test_functions STATIC)
yoke_add_kernels(yoke_test_functions support/functions.cpp)
target_link_libraries(yoke_test_functions PUBLIC yoke_test_main)
yoke_set_flags(yoke_test_functions)

# One body of tests, on every backend, thread count and instruction set.
add_test_program(backend-tests
  backend/array_test.cpp backend/bad_input_test.cpp backend/batched_test.cpp backend/compare_test.cpp
  backend/convolve_test.cpp backend/copy_test.cpp backend/dense_test.cpp backend/float_mode_test.cpp backend/half_test.cpp
  backend/large_test.cpp backend/matrix_test.cpp backend/mirror_test.cpp backend/reduction_test.cpp
  backend/solve_batched_test.cpp backend/solvers_test.cpp backend/sparse_matrix_test.cpp backend/sparse_test.cpp
  backend/strided_test.cpp backend/sum_along_test.cpp backend/vector_test.cpp)
yoke_add_kernels(backend-tests
  backend/assert_test.cpp backend/block_test.cpp backend/exact_sum_test.cpp backend/in_kernel_test.cpp
  backend/lanes_test.cpp backend/math_test.cpp backend/parallel_for_test.cpp
  backend/parallel_reduce_test.cpp backend/parallel_scan_test.cpp backend/queue_test.cpp backend/random_test.cpp
  backend/scatter_sum_test.cpp backend/segmented_reduce_test.cpp backend/sort_test.cpp backend/stored_bits_test.cpp)
target_link_libraries(backend-tests PRIVATE yoke_test_functions)
set(suite backend-tests --test-suite-exclude=large)
foreach(backend serial cpu:1 cpu:3 cpu:7 sim cuda)
  add_backend_test(backend/${backend} ${backend} COMMAND ${suite})
endforeach()
get_target_property(instruction_sets yoke_cpu INSTRUCTION_SETS)
foreach(set IN LISTS instruction_sets)
  add_backend_test(backend/cpu:2/${set} cpu:2 COMMAND ${suite} ENVIRONMENT YOKE_ISA=${set})
  # With tiny caches, small inputs take the paths of huge ones.
  add_backend_test(backend/cpu:3/${set}/tiny-caches cpu:3 COMMAND ${suite} ENVIRONMENT YOKE_ISA=${set} YOKE_CACHES=4,16,16)
endforeach()
add_backend_test(backend/cpu:1/tiny-caches cpu:1 COMMAND ${suite} ENVIRONMENT YOKE_CACHES=8,32,1)
add_backend_test(backend/cpu:7/thread-limit cpu:7 COMMAND ${suite} ENVIRONMENT OMP_THREAD_LIMIT=2)
set(other_gpus KERNELS=portable KERNELS=plain LIMITS=8.0 LIMITS=8.6 LIMITS=8.9)
foreach(setting IN LISTS other_gpus)
  string(REGEX REPLACE ".*=" "" name ${setting})
  add_backend_test(backend/cuda/${name} cuda COMMAND ${suite} --test-case=*gemm*,*product*,*bits* ENVIRONMENT YOKE_CUDA_${setting})
endforeach()
foreach(backend cpu:3 cuda)
  add_backend_test(backend/${backend}/no-workspace ${backend} COMMAND ${suite} --test-case=gemm*,*bits*
                   ENVIRONMENT YOKE_GEMM_WORKSPACE=none)
endforeach()

add_backend_test(backend/sim/other-seed sim COMMAND ${suite} --source-file=*parallel*,*block*,*lanes*,*segmented*,*bits* ENVIRONMENT YOKE_SIM_SEED=2)

# The large tests take minutes on one thread, so most backends run only those of sizes past 32 bits.
set(large backend-tests --test-suite=large)
foreach(backend cpu:2 cuda)
  add_backend_test(large/${backend} ${backend} COMMAND ${large} LABEL large)
endforeach()
foreach(backend cpu:1 cpu:3 cpu:7)
  add_backend_test(large/${backend} ${backend} COMMAND ${large} "--test-case=sums*,narrow*,*32 bits*,*axis*,*every time" LABEL large)
endforeach()
add_backend_test(large/sim sim COMMAND ${large} "--test-case=sums*,narrow*,*axis*" LABEL large)
foreach(backend serial sim)
  add_backend_test(large/${backend}/all ${backend} COMMAND ${large} LABEL slow)
endforeach()

find_library(YOKE_MPFR mpfr DOC "MPFR, as the tests' oracle")
find_path(YOKE_MPFR_INCLUDE_DIR mpfr.h DOC "Its header's folder")
if(YOKE_MPFR AND YOKE_MPFR_INCLUDE_DIR AND NOT CMAKE_CROSSCOMPILING)
  add_test_program(oracle-tests oracle/functions_test.cpp oracle/sums_test.cpp)
  target_include_directories(oracle-tests SYSTEM PRIVATE ${YOKE_MPFR_INCLUDE_DIR})
  target_link_libraries(oracle-tests PRIVATE yoke_test_functions ${YOKE_MPFR} OpenMP::OpenMP_CXX)
  foreach(backend cpu cuda)
    add_backend_test(oracle/${backend} ${backend} COMMAND oracle-tests --test-suite-exclude=large)
  endforeach()
  add_backend_test(large/oracle cpu COMMAND oracle-tests --test-suite=large LABEL large)
endif()

yoke_add_program(outlive-main process/outlive_main.cpp)
yoke_add_program(forks process/forks.cpp)
target_link_libraries(outlive-main PRIVATE Threads::Threads)
foreach(backend cpu sim cuda)
  add_backend_test(outlive-main/${backend} ${backend} COMMAND outlive-main CODE 0 OUTPUT "^$")
  add_backend_test(example/saxpy/${backend} ${backend} COMMAND saxpy CODE 0 OUTPUT "saxpy on ${backend}.* 0 of 1000000 wrong")
  set(after right)
  if(backend STREQUAL "cuda")
    set(after "[^\n]*CUDA does not survive fork[^\n]*")
  endif()
  add_backend_test(forks/${backend} ${backend} COMMAND forks CODE 0 OUTPUT "before: right\nafter: ${after}\non the CPU: right")
endforeach()

yoke_add_program(foreign-fault process/foreign_fault.cpp)
add_backend_test(foreign-fault/default sim COMMAND foreign-fault CODE "Segmentation fault" OUTPUT "^$")
add_backend_test(foreign-fault/handled sim COMMAND foreign-fault handled CODE 42 OUTPUT "^$")

add_test_program(host-tests
  host/cpu_plan_test.cpp host/crossover_test.cpp host/definition_test.cpp host/half_test.cpp
  host/matrix_market_test.cpp host/pace_test.cpp host/patches_test.cpp host/pool_test.cpp
  host/select_space_test.cpp host/threads_test.cpp host/view_test.cpp)
yoke_add_kernels(host-tests HOST_ONLY host/host_kernels_test.cpp host/lookup_test.cpp host/sim_test.cpp)
target_include_directories(host-tests PRIVATE ${PROJECT_SOURCE_DIR}/backends/cpu/src)
target_link_libraries(host-tests PRIVATE OpenMP::OpenMP_CXX)
set(YOKE_MATRICES ${PROJECT_SOURCE_DIR}/../shared/matrices CACHE PATH "Public Matrix Market files for the tests, if there are any")
target_compile_definitions(host-tests PRIVATE YOKE_MATRICES="${YOKE_MATRICES}")
add_backend_test(host cpu COMMAND host-tests)
foreach(backend sim cuda)
  add_backend_test(matrix-market/${backend} ${backend} COMMAND host-tests "--test-case=Matrix Market*")
endforeach()
add_backend_test(idle-filter cpu COMMAND host-tests "--test-case=names select*,no such*" CODE 1 OUTPUT "no such. selects no test")

# .ci/full builds it with libFuzzer. Here it is only compiled, for the warnings and the lint.
add_library(fuzz-entries OBJECT fuzz/matrix_market.cpp)
target_include_directories(fuzz-entries PRIVATE ${PROJECT_SOURCE_DIR}/algorithms/src)
target_link_libraries(fuzz-entries PRIVATE yoke::yoke)
yoke_set_flags(fuzz-entries)

if(NOT YOKE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)  # Sanitizers and emulators have needs of their own.
  add_test_program(guest-tests)
  yoke_add_kernels(guest-tests HOST_ONLY process/guest_test.cpp)
  foreach(backend cpu:2 sim)
    add_backend_test(guest/fork/${backend} ${backend} COMMAND guest-tests --test-case=fork)
  endforeach()
  foreach(backend serial sim)
    add_backend_test(guest/stack/${backend} ${backend} COMMAND guest-tests --test-case=stack)
  endforeach()
  foreach(set IN LISTS instruction_sets)
    add_backend_test(guest/stack/${set} cpu:3 COMMAND guest-tests --test-case=stack ENVIRONMENT OMP_STACKSIZE=56K YOKE_ISA=${set})
  endforeach()
  add_backend_test(guest/threads cpu COMMAND guest-tests --test-case=threads ENVIRONMENT OMP_STACKSIZE=1G)
  add_backend_test(guest/memory cpu COMMAND guest-tests --test-case=memory)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")  # LLVM's threads yield while they spin.
    add_backend_test(guest/cores cpu:2 COMMAND guest-tests --test-case=cores ENVIRONMENT OMP_WAIT_POLICY=active)
  endif()
endif()

if(YOKE_HAS_CUDA)
  add_test_program(cuda-tests cuda/fast_math_test.cpp cuda/gemm_test.cpp cuda/stream_test.cu)
  yoke_add_program(broken-gpu cuda/broken_gpu.cu)
  target_link_libraries(cuda-tests PRIVATE CUDA::cudart_static)
  target_link_libraries(broken-gpu PRIVATE CUDA::cudart_static)
  set(sources ${PROJECT_SOURCE_DIR}/backends/cuda/src)
  add_test_program(stand-in-tests cuda/gemm_choice_test.cpp cuda/stand_in_test.cpp ${sources}/allocator.cpp ${sources}/device_scope.cpp)
  target_include_directories(stand-in-tests PRIVATE ${sources})
  target_link_libraries(stand-in-tests PRIVATE CUDA::toolkit)
  add_backend_test(cuda/stand-in cpu COMMAND stand-in-tests)
  add_backend_test(cuda/streams cuda COMMAND cuda-tests --source-file=*stream*)
  add_backend_test(cuda/fast-math cuda COMMAND cuda-tests --source-file=*fast_math*)
  add_backend_test(cuda/gemm cuda COMMAND cuda-tests --source-file=*gemm* --test-suite-exclude=large)
  foreach(setting IN LISTS other_gpus)
    string(REGEX REPLACE ".*=" "" name ${setting})
    add_backend_test(cuda/gemm/${name} cuda COMMAND cuda-tests "--test-case=a large gemm*" ENVIRONMENT YOKE_CUDA_${setting})
    add_backend_test(cuda/fast-math/${name} cuda COMMAND cuda-tests --source-file=*fast_math* ENVIRONMENT YOKE_CUDA_${setting})
  endforeach()
  add_backend_test(large/cuda/gemm cuda COMMAND cuda-tests --test-suite=large LABEL large)
  add_backend_test(cuda/broken-gpu cuda COMMAND broken-gpu)
endif()

include(kernels.cmake)
include(foreign.cmake)
include(generated.cmake)
include(gallery.cmake)
include(stress.cmake)
include(interop.cmake)
include(samples.cmake)
if(YOKE_HAS_PYTHON)
  include(python.cmake)
endif()

if(YOKE_PROGRAMS)
  if(NOT YOKE_FETCH)
    find_package(nlohmann_json REQUIRED)
  endif()
  set(kept_results ${PROJECT_SOURCE_DIR}/docs/results/h200.json)
  target_sources(host-tests PRIVATE host/program_test.cpp host/report_test.cpp)
  target_compile_definitions(host-tests PRIVATE YOKE_KEPT_RESULTS="${kept_results}")
  target_link_libraries(host-tests PRIVATE yoke_bench nlohmann_json::nlohmann_json)
  include(program.cmake)
endif()

if(NOT YOKE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)  # A sanitized library needs a sanitized consumer.
  include(package.cmake)
endif()
