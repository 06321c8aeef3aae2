# BUILD_TESTING=OFF leaves out the tests and what they need, unless YOKE_TESTS asks for them.

include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

# doctest is hidden, so a configure step that reaches the tests fails.
function(expect wanted_code pattern)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${SOURCE} -B ${WORK}/build -DCMAKE_CXX_COMPILER=${COMPILER} -DYOKE_CUDA=OFF
                          -DYOKE_HIGHWAY_INCLUDE_DIR=${HIGHWAY} -DYOKE_PROGRAMS=OFF -DYOKE_INTEROP=OFF
                          -DCMAKE_DISABLE_FIND_PACKAGE_doctest=ON -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON ${ARGN}
                  RESULT_VARIABLE code OUTPUT_VARIABLE words ERROR_VARIABLE words)
  if(NOT code EQUAL wanted_code OR NOT words MATCHES "${pattern}")
    message(FATAL_ERROR "With ${ARGN}, CMake ended with ${code}: ${words}")
  endif()
endfunction()

expect(0 "Generating done" -DBUILD_TESTING=OFF)
expect(1 "doctest" -DBUILD_TESTING=ON)
expect(1 "doctest" -DBUILD_TESTING=OFF -DYOKE_TESTS=ON)
