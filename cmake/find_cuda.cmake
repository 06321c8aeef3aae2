# Sets YOKE_HAS_CUDA, and enables the language if it is true.

set(YOKE_HAS_CUDA FALSE)
if(YOKE_CUDA)
  # The toolkit's own installer leaves nvcc off the PATH.
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(YOKE_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
                 PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
    if(YOKE_NVCC)
      execute_process(COMMAND ${YOKE_NVCC} --version OUTPUT_VARIABLE nvcc_banner)
      if(nvcc_banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
        set(CMAKE_CUDA_COMPILER ${YOKE_NVCC} CACHE FILEPATH "The CUDA compiler" FORCE)
      else()
        message(STATUS "yoke: ${YOKE_NVCC} is older than CUDA 12, the first with C++20")
      endif()
    endif()
  endif()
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
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to build for")
endif()
if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

# CMake learned nvcc's C++20 flag in 3.25.2.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
message(STATUS "yoke: building with CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
