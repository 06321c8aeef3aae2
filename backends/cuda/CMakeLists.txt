yoke_add_headers(yoke_cuda_headers yoke_backends_headers)

if(NOT YOKE_HAS_CUDA)
  yoke_add_objects(yoke_cuda SOURCES src/absent.cpp USES yoke_cuda_headers)
  return()
endif()

add_library(yoke_cuda_sources INTERFACE)
target_include_directories(yoke_cuda_sources INTERFACE src)
target_link_libraries(yoke_cuda_sources INTERFACE yoke_cuda_headers)

# The CPU's threads stage copies of pageable memory.
yoke_add_objects(yoke_cuda
  SOURCES src/access_reports.cpp src/allocator.cpp src/contexts.cpp src/copy.cpp src/device.cpp src/device_scope.cpp src/graph.cpp
          src/marker.cpp src/queue.cpp src/tiling.cpp src/trace.cpp
          src/gemm/cost.cpp src/gemm/equipment.cpp src/gemm/rounding.cpp src/gemm/route.cpp src/hopper/tensor_map.cpp
          src/axis_sums.cu src/copy_kernel.cu src/csr.cu src/elementwise.cu src/exact_sum.cu src/gemv.cu src/partial_sums.cu
          src/probes.cu src/reduce.cu src/small_systems.cu src/sort.cu src/spmv.cu src/gemm/direct.cu src/gemm/fma.cu src/gemm/split.cu
          src/mma/doubles.cu src/mma/halves.cu src/mma/probes.cu
  USES yoke_cuda_sources yoke_cpu_headers CUDA::cudart_static)
string(JOIN ", " architectures ${CMAKE_CUDA_ARCHITECTURES})
set_source_files_properties(src/device.cpp PROPERTIES COMPILE_DEFINITIONS "YOKE_CUDA_ARCHITECTURES=\"${architectures}\"")

# These are built for compute capability 9.0 alone, whatever the library's other architectures are.
yoke_add_objects(yoke_cuda_hopper
  SOURCES src/hopper/doubles.cu src/hopper/floats.cu src/hopper/halves.cu src/hopper/probes.cu
  USES yoke_cuda_sources)
set_target_properties(yoke_cuda_hopper PROPERTIES CUDA_ARCHITECTURES 90a-real)

# CMake 3.31 would join the .cu files too, and the kernels are tuned and tested apart.
file(GLOB_RECURSE kernel_files src/*.cu)
set_source_files_properties(${kernel_files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The static runtime loads the driver on first use, so the library starts where there is none.
target_link_libraries(yoke PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
