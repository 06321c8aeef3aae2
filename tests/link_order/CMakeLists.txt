# One launch, built for both sides and for the host alone, with and without inlining.

# nvcc would hand the build type's level to the host compiler after any other.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(CMAKE_CUDA_FLAGS_${type} "")
set(CMAKE_CXX_FLAGS_${type} "")

foreach(level 0 2)
  foreach(file both_sides host_only)
    add_library(${file}_${level} OBJECT)
    yoke_set_flags(${file}_${level})
    target_compile_options(${file}_${level} PRIVATE -O${level})
  endforeach()
  yoke_add_kernels(both_sides_${level} both_sides.cpp)
  yoke_add_kernels(host_only_${level} HOST_ONLY host_only.cpp)
endforeach()
