# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(power LANGUAGES C)

find_package(yoke REQUIRED COMPONENTS c)
add_executable(power power.c)
target_link_libraries(power PRIVATE yoke::c m)
