# An outside project whose other targets must be built alike with and without yoke.
cmake_minimum_required(VERSION 3.25)
project(bystanders LANGUAGES C CXX)

include(CheckLanguage)
check_language(Fortran)
set(files c cpp)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  list(APPEND files f90)
endif()

if(WITH_YOKE)
  find_package(yoke REQUIRED COMPONENTS kernels)
  add_library(physics STATIC)
  yoke_add_kernels(physics CHECKED ../kernels/fused.cpp)
endif()

foreach(ending IN LISTS files)
  file(TOUCH ${PROJECT_BINARY_DIR}/bystander.${ending})
  add_library(bystander_${ending} STATIC ${PROJECT_BINARY_DIR}/bystander.${ending})
endforeach()
