# A complete project: copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(cg_fortran LANGUAGES Fortran)

find_package(yoke REQUIRED COMPONENTS fortran)
add_executable(cg_fortran cg.f90)
target_link_libraries(cg_fortran PRIVATE yoke::fortran)
