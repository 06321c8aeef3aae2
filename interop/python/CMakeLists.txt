yoke_add_part(python INTERFACE)
target_link_libraries(yoke_python INTERFACE yoke::yoke)

nanobind_add_module(yoke_python_module NB_SUPPRESS_WARNINGS NOMINSIZE
  src/array.cpp src/array_class.cpp src/borrowed.cpp src/call.cpp src/compare.cpp src/element_types.cpp src/errors.cpp
  src/export.cpp src/extensions.cpp src/functions.cpp src/matrices.cpp src/module.cpp src/particles.cpp
  src/reductions.cpp src/solvers.cpp src/spaces.cpp src/sparse.cpp src/vectors.cpp)
target_compile_options(yoke_python_module PRIVATE $<$<CONFIG:Release>:-O2>)
yoke_set_flags(yoke_python_module)

# Apart, so that they get the flags of any other kernels and not nanobind's.
add_library(yoke_python_kernels STATIC)
yoke_add_kernels(yoke_python_kernels src/function_kernels.cpp)
set_target_properties(yoke_python_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
yoke_set_flags(yoke_python_kernels)
target_link_libraries(yoke_python_module PRIVATE yoke::python yoke_python_kernels)

# The build's python/ holds the package too, with links to its sources.
set(package ${PROJECT_BINARY_DIR}/python/yoke)
file(GLOB sources CONFIGURE_DEPENDS yoke/*.py yoke/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
set_target_properties(yoke_python_module PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>
                                                    INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
nanobind_add_stub(yoke_python_stub MODULE yoke._core OUTPUT ${package}/_core.pyi PYTHON_PATH ${PROJECT_BINARY_DIR}/python
                  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt DEPENDS yoke_python_module)

# A wheel's package is the prefix of the whole install.
if(SKBUILD)
  install(TARGETS yoke_python_module DESTINATION .)
  install(FILES ${sources} ${package}/_core.pyi DESTINATION .)
endif()
