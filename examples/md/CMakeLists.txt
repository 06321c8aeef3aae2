# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(md LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels)
add_executable(md)
target_link_libraries(md PRIVATE yoke::yoke)
yoke_add_kernels(md md.cpp)
