# An outside project with kernels in a static library, beside an example's own project.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(yoke REQUIRED COMPONENTS kernels)
add_library(fused STATIC)
yoke_add_kernels(fused CONTRACT fused.cpp)
add_executable(consumer plain.cpp)
target_link_libraries(consumer fused yoke::yoke)

add_subdirectory(${EXAMPLES}/deposit deposit)
