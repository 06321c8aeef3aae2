# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(heat LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels)
add_executable(heat)
target_link_libraries(heat PRIVATE yoke::yoke)
yoke_add_kernels(heat heat.cpp)
