yoke_add_headers(yoke_core_headers)
yoke_add_objects(yoke_core
  SOURCES src/access.cpp src/activity.cpp src/allocation.cpp src/backend.cpp src/box.cpp
          src/execution_space.cpp src/extents.cpp src/host_pool.cpp src/message.cpp src/pool.cpp
          src/profile.cpp src/recording.cpp src/table.cpp
  USES yoke_core_headers)
