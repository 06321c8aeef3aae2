# Shared even in a static build, so that it can be preloaded.
yoke_add_part(blas SHARED src/cblas_symbols.cpp src/dispatcher.cpp src/fortran_symbols.cpp src/planner.cpp src/routines.cpp)
target_link_libraries(yoke_blas PRIVATE yoke::yoke)
target_link_options(yoke_blas PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(yoke_blas PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The Fortran and the CBLAS symbols each have their own `report`.
set_target_properties(yoke_blas PROPERTIES UNITY_BUILD OFF)
