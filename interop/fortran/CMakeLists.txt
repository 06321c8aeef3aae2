yoke_add_part(fortran ${library_type} src/bindings.f90 src/descriptors.cpp src/instances.F90 src/operators.cpp
              src/registry.cpp src/solvers.f90 src/spaces.f90 src/yoke.f90)
target_link_libraries(yoke_fortran PRIVATE yoke::c yoke::yoke)
target_compile_options(yoke_fortran PRIVATE $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-ffree-line-length-none>)  # For the macros.

# The header alone, since the rest of its folder is for another compiler.
configure_file(${YOKE_FORTRAN_BINDING} binding/ISO_Fortran_binding.h COPYONLY)
target_include_directories(yoke_fortran SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/binding)

set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set_target_properties(yoke_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules})
target_include_directories(yoke_fortran INTERFACE $<BUILD_INTERFACE:${modules}>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/yoke/fortran>)
install(DIRECTORY ${modules}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/yoke/fortran FILES_MATCHING PATTERN *.mod)
