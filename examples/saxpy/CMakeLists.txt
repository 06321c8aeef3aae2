# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(saxpy LANGUAGES CXX)

find_package(yoke REQUIRED)
add_executable(saxpy saxpy.cpp)
target_link_libraries(saxpy PRIVATE yoke::yoke)
