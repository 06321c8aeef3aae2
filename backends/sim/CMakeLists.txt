yoke_add_headers(yoke_sim_headers yoke_serial_headers)

# The built-in operations are the CPU's kernels, on one thread.
yoke_add_objects(yoke_sim
  SOURCES src/kernels.cpp src/launch.cpp src/memory.cpp src/options.cpp src/queue.cpp src/shuffle.cpp
          src/stream.cpp src/trap.cpp
  USES yoke_sim_headers yoke_cpu_headers)
