# Shared even in a static build, so that it can be preloaded.
yoke_add_part(blas SHARED src/cblas_symbols.cpp src/dispatcher.cpp src/fortran_symbols.cpp src/handlers.cpp
              src/planner.cpp src/routines.cpp)
target_link_libraries(yoke_blas PRIVATE yoke::yoke ${CMAKE_DL_LIBS})
target_link_options(yoke_blas PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(yoke_blas PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
