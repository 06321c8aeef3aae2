# The parts of interop/, and their examples.

set(backends serial cpu:3 sim cuda)

if(YOKE_HAS_C)
  add_test_program(c-tests interop/c_operations_test.cpp interop/c_test.cpp)
  target_link_libraries(c-tests PRIVATE yoke::c)
  foreach(backend IN LISTS backends)
    add_backend_test(c/${backend} ${backend} COMMAND c-tests)
  endforeach()
  add_example_test(power)
endif()

if(YOKE_HAS_FORTRAN)
  add_part_example(fortran-tests fortran interop/fortran_test.f90)
  foreach(backend IN LISTS backends)
    add_backend_test(fortran/${backend} ${backend} COMMAND fortran-tests CODE 0 OUTPUT "^all passed")
  endforeach()
  add_backend_test(fortran/stops cpu COMMAND fortran-tests wrong CODE 1 OUTPUT "ERROR STOP yoke: select_space: unknown backend"
                   ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  add_example_test(cg_fortran)
endif()

if(YOKE_HAS_BLAS)
  add_test_program(blas-tests interop/blas_test.cpp ${PROJECT_SOURCE_DIR}/interop/blas/src/planner.cpp)
  target_include_directories(blas-tests PRIVATE ${PROJECT_SOURCE_DIR}/interop/blas/src)
  target_link_libraries(blas-tests PRIVATE yoke::blas)
  foreach(backend cpu:1 cpu:3 auto cuda)
    add_backend_test(blas/${backend} ${backend} COMMAND blas-tests)
  endforeach()
  # The profile shows that a product fell back on the BLAS's CPU, which alone has three threads.
  set(profiled YOKE_BLAS_GPU=always YOKE_PROFILE=1 OMP_NUM_THREADS=3)
  foreach(backend sim cuda)
    add_backend_test(blas/${backend}/always ${backend} COMMAND blas-tests ENVIRONMENT ${profiled}
                     CODE 0 OUTPUT "\ngemm +${backend}" NEVER "\ngemm +cpu:3")
  endforeach()
  foreach(trouble MEMORY=1M FAIL_ALLOCATION=5 FAIL_KERNEL=gemm)
    add_backend_test(blas/sim/${trouble} sim COMMAND blas-tests ENVIRONMENT ${profiled} YOKE_SIM_${trouble}
                     CODE 0 OUTPUT "\ngemm +cpu:3")
  endforeach()

  find_path(YOKE_NETLIB_TESTS xblat3d PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas DOC "Debian's libblas-test")
  if(YOKE_NETLIB_TESTS AND NOT YOKE_SANITIZE)  # A sanitized library cannot be preloaded.
    foreach(backend cpu:3 cuda)
      set(policy never)
      if(backend STREQUAL "cuda")
        set(policy always)
      endif()
      add_backend_test(blas/netlib/${backend} ${backend} ENVIRONMENT YOKE_BLAS_GPU=${policy}
                       COMMAND ${CMAKE_COMMAND} -DFOLDER=${YOKE_NETLIB_TESTS} -DLIBRARY=$<TARGET_FILE:yoke_blas>
                               -DWORK=${CMAKE_CURRENT_BINARY_DIR}/netlib-${policy} -P ${CMAKE_CURRENT_SOURCE_DIR}/interop/netlib.cmake)
    endforeach()
  endif()
endif()

if(TARGET unchanged_blas)
  set(digits "= 40851.468014981881, [^=]*= 4769742.271002274\n")
  foreach(threads 1 2 3 7)
    add_backend_test(example/unchanged_blas/${threads} auto COMMAND unchanged_blas CODE 0 OUTPUT "${digits}"
                     ENVIRONMENT OMP_NUM_THREADS=${threads})
  endforeach()
  foreach(backend sim cuda)
    add_backend_test(example/unchanged_blas/${backend} ${backend} COMMAND unchanged_blas CODE 0 OUTPUT "\ngemm +${backend}.*${digits}"
                     ENVIRONMENT YOKE_BLAS_GPU=always YOKE_PROFILE=1)
  endforeach()
  add_backend_test(blas/bad-setting cpu COMMAND unchanged_blas ENVIRONMENT YOKE_BLAS_GPU=yes
                   CODE 1 OUTPUT "^yoke_blas: YOKE_BLAS_GPU is \"yes\"")
  add_backend_test(blas/no-gpu auto COMMAND unchanged_blas ENVIRONMENT YOKE_BLAS_GPU=always CODE 1 OUTPUT "^yoke_blas: cuda: no GPU")

  add_part_example(bad-blas-call blas interop/bad_blas_call.c)
  add_backend_test(blas/xerbla cpu COMMAND bad-blas-call CODE 1 OUTPUT "On entry to SGEMV parameter number  6 had an illegal value")
  add_backend_test(blas/cblas-xerbla cpu COMMAND bad-blas-call c CODE 1 OUTPUT "Parameter 3 to routine cblas_sgemv was incorrect")

  add_part_example(late-loader blas interop/late_loader.c)
  target_link_libraries(late-loader PRIVATE ${CMAKE_DL_LIBS})
  foreach(module first second)
    add_library(late-${module} MODULE interop/late_module.c)
    yoke_set_flags(late-${module})
  endforeach()
  add_backend_test(blas/late-xerbla cpu COMMAND late-loader $<TARGET_FILE:late-first> $<TARGET_FILE:late-second> CODE 0 OUTPUT "^603 603 $")
endif()

if(TARGET with_kokkos)
  set(backend cpu)
  if("CUDA" IN_LIST Kokkos_DEVICES)
    set(backend cuda)
  endif()
  yoke_add_program(kokkos-tests)
  yoke_add_kokkos_files(kokkos_tests_main kokkos-tests interop/kokkos_test.cpp)
  target_include_directories(kokkos_tests_main PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(kokkos_tests_main PRIVATE yoke::kokkos doctest::doctest)
  target_compile_options(kokkos_tests_main PRIVATE -O0)  # On the target, so that a unity build joins its files.
  add_backend_test(kokkos ${backend} COMMAND kokkos-tests)
  add_backend_test(example/with_kokkos ${backend} COMMAND with_kokkos CODE 0 OUTPUT "yoke on ${backend}.* = 7773.3664172607832")
endif()

if(YOKE_HAS_MPI AND MPIEXEC_EXECUTABLE)
  yoke_add_program(mpi-tests interop/mpi_solvers_test.cpp interop/mpi_test.cpp)
  yoke_add_kernels(mpi-tests interop/mpi_sums_test.cpp)
  target_include_directories(mpi-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/interop/mpi/src)
  target_link_libraries(mpi-tests PRIVATE yoke::mpi doctest::doctest)
  target_compile_options(mpi-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

  # For Open MPI 4 and 5: more ranks than cores, unbound, and in a container as root. MPI itself leaks.
  set(settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
               OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
               PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
               OMPI_MCA_btl_vader_single_copy_mechanism=none ASAN_OPTIONS=detect_leaks=0)
  function(add_mpi_test name backend)
    add_backend_test(${name} ${backend} COMMAND ${ARGN} ENVIRONMENT ${settings})
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK mpi)  # Two launchers race for one folder.
  endfunction()

  foreach(ranks 1 2 3 4)
    foreach(backend cpu sim cuda)
      add_mpi_test(mpi/${backend}/${ranks} ${backend} ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi-tests>)
    endforeach()
  endforeach()
  add_mpi_test(mpi/cpu/7 cpu ${MPIEXEC_EXECUTABLE} -n 7 $<TARGET_FILE:mpi-tests> "--test-case=exact sums*")
  foreach(gpu sim cuda)
    add_mpi_test(mpi/${gpu}/mixed ${gpu} ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:mpi-tests> : -n 2 env YOKE_BACKEND=cpu $<TARGET_FILE:mpi-tests>)
  endforeach()
  foreach(jobs cpu,cpu+cpu,cpu+cpu+cpu+cpu,cpu:3+sim+serial+cpu cuda,cuda+cuda,cuda+cpu,cuda+cuda+cuda+cuda,cpu+cuda+cuda+cpu)
    string(REGEX MATCH "^[a-z]+" backend ${jobs})
    add_mpi_test(example/heat_mpi/${backend} ${backend} ${CMAKE_COMMAND} -DHEAT=$<TARGET_FILE:heat> -DMPIEXEC=${MPIEXEC_EXECUTABLE}
                 -DHEAT_MPI=$<TARGET_FILE:heat_mpi> -DWORK=heat_mpi-${backend} -DJOBS=${jobs} -P ${CMAKE_CURRENT_SOURCE_DIR}/interop/same_field.cmake)
  endforeach()
  foreach(job serial cpu:3 cpu+cpu cpu+sim+serial cpu:2+cpu+cpu+cpu cuda cuda+cpu cuda+cpu+cuda cuda+cuda+cpu+cuda)
    string(REPLACE "+" ";" backends ${job})
    list(TRANSFORM backends REPLACE ".+" ":;-n;1;env;YOKE_BACKEND=\\0;$<TARGET_FILE:pic>" OUTPUT_VARIABLE command)
    list(POP_FRONT command)
    list(GET backends 0 first)
    add_mpi_test(example/pic/${job} ${first} ${MPIEXEC_EXECUTABLE} ${command}
                 CODE 0 OUTPUT "growth rate 0.35.*fingerprint after 1000 steps: b6c91129dc7061e6")
    list(TRANSFORM command REPLACE ":pic>" ":poisson_mpi>")
    add_mpi_test(example/poisson_mpi/${job} ${first} ${MPIEXEC_EXECUTABLE} ${command} CODE 0 OUTPUT "converged after 22 iterations: residual 5.741894143199553e-11, error 1.5249907550335204e-12")
  endforeach()
  if(YOKE_PROGRAMS)
    add_mpi_test(example/pic/usual cpu ${MPIEXEC_EXECUTABLE} -n 1 $<TARGET_FILE:pic-usual> 12 CODE 0 OUTPUT "growth rate 0.35")
  endif()
endif()
