yoke_add_headers(yoke_cuda_headers yoke_backends_headers)

if(NOT YOKE_HAS_CUDA)
  yoke_add_objects(yoke_cuda SOURCES src/absent.cpp USES yoke_cuda_headers)
  return()
endif()

yoke_add_objects(yoke_cuda
  SOURCES src/allocator.cpp src/copy.cpp src/device.cpp src/gemm.cpp src/graph.cpp src/marker.cpp
          src/queue.cpp src/tiling.cpp src/trace.cpp
          src/copy_kernel.cu src/elementwise.cu src/gemm_fma.cu src/gemv.cu src/partial_sums.cu
          src/probes.cu src/reduce.cu
  USES yoke_cuda_headers CUDA::cudart_static)
string(JOIN ", " architectures ${CMAKE_CUDA_ARCHITECTURES})
set_source_files_properties(src/device.cpp PROPERTIES COMPILE_DEFINITIONS "YOKE_CUDA_ARCHITECTURES=\"${architectures}\"")

yoke_add_objects(yoke_cuda_hopper SOURCES src/gemm_tensor.cu USES yoke_cuda_headers)
set_target_properties(yoke_cuda_hopper PROPERTIES CUDA_ARCHITECTURES 90-real)

# The static runtime loads the driver on first use, so the library starts where there is none.
target_link_libraries(yoke PRIVATE CUDA::cudart_static)
