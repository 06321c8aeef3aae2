yoke_add_headers(yoke_algorithms_headers yoke_serial_headers yoke_cpu_headers yoke_cuda_headers yoke_sim_headers)
yoke_add_objects(yoke_algorithms
  SOURCES src/checks.cpp src/compare.cpp src/copy.cpp src/difference.cpp src/launch.cpp
          src/matrix.cpp src/overlap.cpp src/plan_loops.cpp
  USES yoke_algorithms_headers)
_yoke_add_kernel_files(yoke_algorithms FILES src/convolve.cpp src/sparse.cpp)
