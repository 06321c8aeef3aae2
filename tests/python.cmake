# The package in the build's python/, and two extensions that are built as a user's would be.

function(add_test_extension name source)
  nanobind_add_module(${name} NB_SUPPRESS_WARNINGS NOMINSIZE)
  yoke_add_kernels(${name} ${source})
  target_link_libraries(${name} PRIVATE yoke::python)
  target_compile_options(${name} PRIVATE -O1)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/python>)
  yoke_set_flags(${name})
endfunction()
add_test_extension(extension python/extension.cpp)
add_test_extension(heat_solver ${PROJECT_SOURCE_DIR}/examples/heat_python/heat_solver.cpp)

set(pytest ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider -c ${PROJECT_SOURCE_DIR}/pyproject.toml
           ${CMAKE_CURRENT_SOURCE_DIR}/python ${CMAKE_CURRENT_SOURCE_DIR}/samples/python.py)
foreach(backend cpu:3 sim cuda)
  add_backend_test(python/${backend} ${backend} COMMAND ${pytest}
                   ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
endforeach()
