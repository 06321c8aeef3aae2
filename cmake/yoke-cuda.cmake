# Finding and enabling CUDA, for yoke's own build and for its package.

# Sets CMAKE_CUDA_COMPILER, unless it is set or there is no nvcc of CUDA 12 or later.
function(_yoke_find_nvcc)
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    return()
  endif()
  # The toolkit's own installer leaves nvcc off the PATH.
  find_program(YOKE_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
               PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
  if(NOT YOKE_NVCC)
    return()
  endif()
  execute_process(COMMAND ${YOKE_NVCC} --version OUTPUT_VARIABLE banner)
  if(banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
    set(CMAKE_CUDA_COMPILER ${YOKE_NVCC} CACHE FILEPATH "The CUDA compiler" FORCE)
  else()
    message(STATUS "yoke: ${YOKE_NVCC} is older than CUDA 12, the first with C++20")
  endif()
endfunction()

# The arguments are the default architectures. A macro, since a language is enabled at file scope.
macro(_yoke_enable_cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES ${ARGN} CACHE STRING "The GPUs to build for")
  endif()
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
      set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    endif()
    enable_language(CUDA)
  endif()
  find_package(CUDAToolkit REQUIRED)

  # CMake learned nvcc's C++20 flag in 3.25.2.
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
endmacro()

# Enables CUDA in a consumer's folder, if yoke has it and there is an nvcc.
macro(_yoke_enable_kernels)
  get_target_property(yoke_HAS_CUDA yoke::yoke YOKE_HAS_CUDA)
  if(yoke_HAS_CUDA)
    _yoke_find_nvcc()
    if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
      get_target_property(_yoke_architectures yoke::yoke YOKE_CUDA_ARCHITECTURES)
      _yoke_enable_cuda(${_yoke_architectures})
    endif()
  endif()
endmacro()
