# Kokkos, for the programs and tests that face it. The library itself never needs it.

set(CMAKE_CXX_EXTENSIONS OFF)  # Or else Kokkos 3 forces this into the cache.
find_package(Kokkos QUIET COMPONENTS separable_compilation)
if(TARGET trilinos_kokkoscore)  # Debian's Kokkos 3.4 names a folder that does not exist.
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()
if("CUDA" IN_LIST Kokkos_DEVICES AND NOT YOKE_HAS_CUDA)
  set(Kokkos_FOUND FALSE)
endif()

# Adds files that use Kokkos to a program, as the library `name`, which keeps Kokkos's flags to itself.
function(yoke_add_kokkos_files name program)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE Kokkos::kokkos)
  if(Kokkos_COMPILE_LANGUAGE STREQUAL "CUDA")
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
    set_target_properties(${name} PROPERTIES CUDA_STANDARD 20)
  elseif("CUDA" IN_LIST Kokkos_DEVICES)
    kokkos_compilation(TARGET ${name})
    kokkos_compilation(TARGET ${program})
    # Kokkos's own launcher must find the compiler first on the command line, and not ccache.
    set_target_properties(${name} ${program} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endif()
  target_link_libraries(${program} PRIVATE ${name})
endfunction()
