# Sets YOKE_HAS_CUDA, and enables the language if it is true.

include(${CMAKE_CURRENT_LIST_DIR}/yoke-cuda.cmake)

# Sets `result` to why nvcc cannot build with the host compiler, or to nothing. Enabling the language
# would find the same, and stop.
function(yoke_try_nvcc result)
  set(host ${CMAKE_CXX_COMPILER})
  if(DEFINED ENV{CUDAHOSTCXX})
    set(host $ENV{CUDAHOSTCXX})
  elseif(CMAKE_CUDA_HOST_COMPILER)
    set(host ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  _yoke_nvcc_command(nvcc)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}")
  set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial.cu)
  file(WRITE ${trial} "__global__ void kernel() {}\n")
  execute_process(COMMAND ${nvcc} -ccbin ${host} -forward-unknown-to-host-compiler ${flags} -std=c++20 -ptx ${trial} -o ${trial}.ptx
                  RESULT_VARIABLE code OUTPUT_VARIABLE words ERROR_VARIABLE words)
  set(${result} "" PARENT_SCOPE)
  if(NOT code EQUAL 0)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" line "${words}")
    set(${result} "nvcc does not work with ${host} (${line}). Set CMAKE_CUDA_HOST_COMPILER to a compiler that it supports" PARENT_SCOPE)
  endif()
endfunction()

set(YOKE_HAS_CUDA FALSE)
if(YOKE_CUDA)
  _yoke_find_nvcc()
  set(lack "")
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(lack "no nvcc of CUDA 12 or later was found. Set CMAKE_CUDA_COMPILER")
  elseif(NOT CMAKE_CUDA_COMPILER_LOADED)
    yoke_try_nvcc(lack)
  endif()
  if(NOT lack)
    set(YOKE_HAS_CUDA TRUE)
  elseif(NOT YOKE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "YOKE_CUDA is ON, but ${lack}, or configure with -DYOKE_CUDA=OFF.")
  elseif(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    message(WARNING "yoke is built for the CPU alone: ${lack}.")
  endif()
endif()

if(NOT YOKE_HAS_CUDA)
  message(STATUS "yoke: building without CUDA")
  return()
endif()

# Machine code for a major version runs on its later minor ones, except on Jetson's Orin and Thor,
# which come only with Arm processors. The driver compiles the last one's PTX for later GPUs.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  _yoke_enable_cuda(75-real 80-real 87-real 90-real 100-real 110-real 120)
else()
  _yoke_enable_cuda(75-real 80-real 90-real 100-real 120)
endif()
message(STATUS "yoke: building with CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
