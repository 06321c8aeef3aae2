# Sets YOKE_HAS_CUDA, and enables the language if it is true.

include(${CMAKE_CURRENT_LIST_DIR}/yoke-cuda.cmake)

set(YOKE_HAS_CUDA FALSE)
if(YOKE_CUDA)
  _yoke_find_nvcc()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(YOKE_HAS_CUDA TRUE)
  elseif(NOT YOKE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "YOKE_CUDA is ON, but no nvcc of CUDA 12 or later was found. "
                        "Set CMAKE_CUDA_COMPILER, or configure with -DYOKE_CUDA=OFF.")
  endif()
endif()

if(NOT YOKE_HAS_CUDA)
  message(STATUS "yoke: building without CUDA")
  return()
endif()

# Machine code for 7.5, every 8.x and 9.0. The driver compiles 9.0's PTX for later GPUs.
_yoke_enable_cuda(75-real 80-real 90)
message(STATUS "yoke: building with CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
