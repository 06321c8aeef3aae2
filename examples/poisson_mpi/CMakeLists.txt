# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(poisson_mpi LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels mpi)
add_executable(poisson_mpi)
target_link_libraries(poisson_mpi PRIVATE yoke::mpi)
yoke_add_kernels(poisson_mpi poisson_mpi.cpp)
