if(YOKE_SIMD AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(processor_family x86)
elseif(YOKE_SIMD AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(processor_family arm)
else()
  set(processor_family portable)
endif()

yoke_add_headers(yoke_backends_headers yoke_core_headers)
add_subdirectory(serial)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(sim)

yoke_add_objects(yoke_backends
  SOURCES src/host_backend.cpp src/host_copy.cpp src/kernel_table.cpp src/scratch.cpp src/select_space.cpp
          src/workspace.cpp
  USES yoke_serial_headers yoke_cpu_headers yoke_cuda_headers yoke_sim_headers)
