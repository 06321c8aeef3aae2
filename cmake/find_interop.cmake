# Sets YOKE_HAS_<PART> for each part of interop/, and lists those that are built in YOKE_PARTS.

include(CheckLanguage)

foreach(part C FORTRAN BLAS KOKKOS MPI)
  set(YOKE_${part} AUTO CACHE STRING "Build this part of interop/: ON, OFF, or AUTO to follow YOKE_INTEROP")
  set_property(CACHE YOKE_${part} PROPERTY STRINGS AUTO ON OFF)
  set(YOKE_HAS_${part} FALSE)
  if(YOKE_${part} AND (YOKE_INTEROP OR NOT YOKE_${part} STREQUAL "AUTO"))
    set(YOKE_HAS_${part} TRUE)
  endif()
endforeach()

# Leaves a part out, unless it was asked for by name.
macro(yoke_do_without part reason)
  if(NOT YOKE_${part} STREQUAL "AUTO")
    message(FATAL_ERROR "YOKE_${part} is ON, but ${reason}, or configure with -DYOKE_${part}=OFF.")
  endif()
  set(YOKE_HAS_${part} FALSE)
endmacro()

if(YOKE_HAS_FORTRAN AND NOT YOKE_C)
  yoke_do_without(FORTRAN "it is built on the C part. Turn YOKE_C on")
endif()
if(YOKE_HAS_FORTRAN)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    find_file(YOKE_FORTRAN_BINDING ISO_Fortran_binding.h NO_DEFAULT_PATH PATH_SUFFIXES include
              PATHS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
              DOC "The Fortran compiler's own description of its arrays")
  endif()
  if(YOKE_FORTRAN_BINDING AND NOT (CMAKE_Fortran_COMPILER_ID STREQUAL "GNU" AND CMAKE_Fortran_COMPILER_VERSION VERSION_LESS 12))
    set(YOKE_HAS_C TRUE)
  else()
    yoke_do_without(FORTRAN "no Fortran 2018 compiler was found. Install gfortran 12 or later")
  endif()
endif()

if(YOKE_HAS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)  # MPI 3 dropped the C++ bindings.
  find_package(MPI 3 QUIET COMPONENTS CXX)
  if(NOT MPI_CXX_FOUND)
    yoke_do_without(MPI "no MPI 3 was found. Install libopenmpi-dev")
  endif()
endif()

set(YOKE_PARTS "")
foreach(part c fortran blas kokkos mpi)
  string(TOUPPER ${part} capitals)
  if(YOKE_HAS_${capitals})
    list(APPEND YOKE_PARTS ${part})
  endif()
endforeach()
if(YOKE_PARTS)
  message(STATUS "yoke: building with interop for ${YOKE_PARTS}")
endif()
