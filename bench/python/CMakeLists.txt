# It lands beside the package, where peers.py finds both.
nanobind_add_module(from_cxx NB_SUPPRESS_WARNINGS NOMINSIZE from_cxx.cpp)
target_link_libraries(from_cxx PRIVATE yoke::python)
set_target_properties(from_cxx PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/python>)
yoke_set_flags(from_cxx)
