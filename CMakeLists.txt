cmake_minimum_required(VERSION 3.25)

set(version_header ${CMAKE_CURRENT_LIST_DIR}/core/include/yoke/version.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
file(STRINGS ${version_header} version REGEX "^#define YOKE_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(yoke VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Portable compute for CPUs and CUDA GPUs, with the same bits on both")

set(YOKE_CUDA AUTO CACHE STRING "Build the cuda backend: ON, OFF, or AUTO if nvcc is found")
set_property(CACHE YOKE_CUDA PROPERTY STRINGS AUTO ON OFF)
option(YOKE_SHARED "Build a shared library" ON)
option(YOKE_PROGRAMS "Build the yoke and yoke-peers programs" ${PROJECT_IS_TOP_LEVEL})
set(YOKE_TESTS AUTO CACHE STRING "Build the tests and the examples: ON, OFF, or AUTO for a top-level build unless BUILD_TESTING is off")
set_property(CACHE YOKE_TESTS PROPERTY STRINGS AUTO ON OFF)
if(YOKE_TESTS STREQUAL "AUTO")
  set(YOKE_TESTS ${PROJECT_IS_TOP_LEVEL})
  if(DEFINED BUILD_TESTING AND NOT BUILD_TESTING)
    set(YOKE_TESTS OFF)
  endif()
endif()
set(YOKE_INTEROP ${PROJECT_IS_TOP_LEVEL} CACHE BOOL "Build each part of interop/ whose needs are found, unless its own option says otherwise")
option(YOKE_PYTHON "Build the Python package, for the interpreter that has nanobind" OFF)
option(YOKE_FETCH "Download the header-only libraries that are not found" OFF)
option(YOKE_SIMD "Build the CPU's kernels for each SIMD instruction set" ON)
option(YOKE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(YOKE_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

# A unity build then reads each target's headers only once.
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

include(GNUInstallDirs)
include(cmake/find_cuda.cmake)
include(cmake/find_interop.cmake)
include(cmake/targets.cmake)
include(cmake/yoke-kernels.cmake)
if(YOKE_FETCH)
  include(cmake/fetch_headers.cmake)
endif()

# The library is the objects of its layers. Each layer sees only the headers of those below it.
if(YOKE_SHARED)
  add_library(yoke SHARED)
else()
  add_library(yoke STATIC)
endif()
add_library(yoke::yoke ALIAS yoke)
target_compile_features(yoke PUBLIC cxx_std_20)
set_target_properties(yoke PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                      LINKER_LANGUAGE CXX YOKE_HAS_CUDA ${YOKE_HAS_CUDA}
                                      YOKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}"
                                      EXPORT_PROPERTIES "YOKE_HAS_CUDA;YOKE_CUDA_ARCHITECTURES")
if(SKBUILD)  # A wheel cannot hold links, so the file has the name that programs ask for.
  set_target_properties(yoke PROPERTIES VERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
yoke_set_flags(yoke)
if(YOKE_SHARED)
  target_link_options(yoke PRIVATE LINKER:-Bsymbolic-functions)  # A call within the library is then direct.
endif()

add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(algorithms)
add_subdirectory(interop)

if(YOKE_PROGRAMS OR YOKE_TESTS)
  include(cmake/find_kokkos.cmake)
endif()
if(YOKE_PROGRAMS)
  add_subdirectory(bench)
endif()
if(YOKE_TESTS)
  enable_testing()
  if(YOKE_HAS_C)
    enable_language(C)
  endif()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
include(cmake/pkg_config.cmake)
