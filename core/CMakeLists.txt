yoke_add_headers(yoke_core_headers)
yoke_add_objects(yoke_core
  SOURCES src/block.cpp src/execution_space.cpp src/extents.cpp src/host_pool.cpp src/message.cpp
          src/pool.cpp
  USES yoke_core_headers)
