# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(pic LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels mpi)
add_executable(pic)
target_link_libraries(pic PRIVATE yoke::mpi)
yoke_add_kernels(pic pic.cpp)
