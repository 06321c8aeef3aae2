cmake_minimum_required(VERSION 3.25)
project(heat_solver LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# The yoke of the environment that this goes into, which pip's isolation hides unless Python gets -E.
execute_process(COMMAND ${Python_EXECUTABLE} -E -c "import yoke; print(yoke.cmake_dir(), end='')"
                OUTPUT_VARIABLE yoke_DIR COMMAND_ERROR_IS_FATAL ANY)
find_package(yoke REQUIRED COMPONENTS kernels python)

nanobind_add_module(heat_solver NOMINSIZE)  # Kernels need speed, and not a small size.
yoke_add_kernels(heat_solver heat_solver.cpp)
target_link_libraries(heat_solver PRIVATE yoke::python)
set_target_properties(heat_solver PROPERTIES INSTALL_RPATH $ORIGIN/yoke/lib)
install(TARGETS heat_solver DESTINATION .)
install(FILES heat_solver.pyi DESTINATION .)
