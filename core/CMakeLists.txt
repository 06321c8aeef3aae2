yoke_add_headers(yoke_core_headers)
yoke_add_objects(yoke_core
  SOURCES src/access.cpp src/activity.cpp src/allocation.cpp src/assert.cpp src/backend.cpp src/box.cpp src/cgroup.cpp
          src/execution_space.cpp src/extents.cpp src/faults.cpp src/float_mode.cpp src/fork.cpp src/host_pool.cpp
          src/libm_calls.cpp src/message.cpp src/other_queues.cpp src/output_file.cpp src/pool.cpp src/profile.cpp src/recording.cpp
          src/region.cpp src/segments.cpp src/settings.cpp src/table.cpp
  USES yoke_core_headers)
