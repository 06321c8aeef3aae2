# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(heat_mpi LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels mpi)
add_executable(heat_mpi)
target_link_libraries(heat_mpi PRIVATE yoke::mpi)
yoke_add_kernels(heat_mpi heat_mpi.cpp)
