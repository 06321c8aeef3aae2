yoke_add_part(c ${library_type} src/call.cpp src/data.cpp src/matrix.cpp src/particles.cpp src/reductions.cpp
              src/solvers.cpp src/spaces.cpp src/sparse.cpp src/vector.cpp)
target_link_libraries(yoke_c PRIVATE yoke::yoke)
target_include_directories(yoke_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)  # For yoke/version.h.
