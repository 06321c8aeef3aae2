# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(cg LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels)
add_executable(cg)
target_link_libraries(cg PRIVATE yoke::yoke)
yoke_add_kernels(cg cg.cpp)
