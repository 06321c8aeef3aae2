# Configures yoke with a host compiler that nvcc rejects: this one, claiming to be from the future.

include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
unset(ENV{CUDAHOSTCXX})  # It would overrule the choice.
file(WRITE ${WORK}/future "#!/bin/sh\nexec ${COMPILER} \"$@\" -w -D__GNUC__=99 -U__clang__\n")
file(CHMOD ${WORK}/future PERMISSIONS OWNER_READ OWNER_EXECUTE)

function(expect choice wanted_code pattern)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${SOURCE} -B ${WORK}/build -DCMAKE_CXX_COMPILER=${COMPILER} -DYOKE_CUDA=${choice}
                          -DCMAKE_CUDA_COMPILER=${NVCC} -DCMAKE_CUDA_HOST_COMPILER=${WORK}/future
                          -DYOKE_HIGHWAY_INCLUDE_DIR=${HIGHWAY} -DYOKE_PROGRAMS=OFF -DYOKE_TESTS=OFF -DYOKE_INTEROP=OFF
                  RESULT_VARIABLE code OUTPUT_VARIABLE words ERROR_VARIABLE words)
  string(REGEX REPLACE "[ \n]+" " " words "${words}")
  if(NOT code EQUAL wanted_code OR NOT words MATCHES "${pattern}")
    message(FATAL_ERROR "With YOKE_CUDA=${choice}, CMake ended with ${code}: ${words}")
  endif()
endfunction()

expect(AUTO 0 "for the CPU alone: nvcc does not work with .*unsupported GNU version")
expect(ON 1 "YOKE_CUDA is ON, but nvcc does not work with")
