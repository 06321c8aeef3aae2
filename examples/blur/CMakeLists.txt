# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(blur LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels)
add_executable(blur)
target_link_libraries(blur PRIVATE yoke::yoke)
yoke_add_kernels(blur blur.cpp)
