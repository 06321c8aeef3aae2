yoke_add_part(c ${library_type} src/call.cpp src/data.cpp src/matrix.cpp src/reductions.cpp src/spaces.cpp src/vector.cpp)
target_link_libraries(yoke_c PRIVATE yoke::yoke)
