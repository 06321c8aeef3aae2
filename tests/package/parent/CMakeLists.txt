# An outside project that builds yoke itself, from a git URL or from the folder SOURCE.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)

add_executable(parent_heat)  # Older than anything that yoke sets up.

if(URL)
  include(FetchContent)
  FetchContent_Declare(yoke GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(yoke)
else()
  add_subdirectory(${SOURCE} yoke)
endif()

# These call find_package(yoke), each with its own languages.
foreach(example deposit power cg_fortran)
  add_subdirectory(${EXAMPLES}/${example} ${example})
endforeach()

yoke_add_kernels(parent_heat ${EXAMPLES}/heat/heat.cpp)
