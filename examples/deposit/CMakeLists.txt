# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(deposit LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels)
add_executable(deposit)
target_link_libraries(deposit PRIVATE yoke::yoke)
yoke_add_kernels(deposit deposit.cpp)
