yoke_add_part(mpi ${library_type} src/collectives.cpp src/decomposition.cpp src/halo.cpp src/messages.cpp
              src/scatter_sum.cpp src/select_space.cpp)
target_link_libraries(yoke_mpi PUBLIC yoke::yoke MPI::MPI_CXX PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(yoke_mpi PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}  # As C++ is.
                                          INSTALL_RPATH_USE_LINK_PATH ON)
