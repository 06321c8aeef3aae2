# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(unchanged_blas LANGUAGES C)

find_package(yoke REQUIRED COMPONENTS blas)
add_executable(unchanged_blas unchanged_blas.c)
target_link_libraries(unchanged_blas PRIVATE yoke::blas)
