# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(euler LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels)
add_executable(euler)
target_link_libraries(euler PRIVATE yoke::yoke)
yoke_add_kernels(euler euler.cpp)
