# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(with_kokkos LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kokkos)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(Kokkos REQUIRED)
if(TARGET trilinos_kokkoscore)  # Debian's Kokkos 3.4 names a folder that does not exist.
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()
add_executable(with_kokkos with_kokkos.cpp)
target_link_libraries(with_kokkos PRIVATE yoke::kokkos Kokkos::kokkos)
