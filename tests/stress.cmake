# Seeded and quick. YOKE_STRESS_SCALE makes them longer.

add_test_program(stress-tests stress/stress_test.cpp)
yoke_add_kernels(stress-tests stress/random_program.cpp)
foreach(backend cpu:1 cpu:3 sim cuda)
  add_backend_test(stress/${backend} ${backend} COMMAND stress-tests)
endforeach()

yoke_add_program(endurance)
yoke_add_kernels(endurance process/endurance.cpp)
if(NOT YOKE_SANITIZE)  # A sanitizer holds freed memory back.
  foreach(backend cpu:3 sim cuda)
    add_backend_test(endurance/${backend} ${backend} COMMAND endurance)
  endforeach()
  set_tests_properties(endurance/cuda PROPERTIES RUN_SERIAL ON)  # It reads the whole GPU's free memory.
endif()

if(YOKE_HAS_CUDA)
  find_program(YOKE_COMPUTE_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR})
endif()
if(YOKE_COMPUTE_SANITIZER)
  foreach(tool memcheck racecheck initcheck synccheck)
    # Some tests make CUDA calls fail on purpose.
    add_backend_test(compute-sanitizer/${tool} cuda LABEL slow
                     COMMAND ${YOKE_COMPUTE_SANITIZER} --tool ${tool} --error-exitcode 1 --report-api-errors no
                             $<TARGET_FILE:backend-tests> --test-suite-exclude=large)
  endforeach()
endif()
