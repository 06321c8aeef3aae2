# A .pc file for the library and for each part of interop/. They follow a moved install.

set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_includes ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(yoke_add_pc name description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "VARIABLES" "CFLAGS;LIBS")
  list(JOIN arg_CFLAGS " " cflags)
  list(JOIN arg_LIBS " " libs)
  file(CONFIGURE OUTPUT pkgconfig/${name}.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@pc_includes@
@arg_VARIABLES@
Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
Cflags: @cflags@
Libs: -L${libdir} @libs@
]])
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# A static build has no shared twin, so what it needs is public, with or without --static.
set(yoke_libs -lyoke)
set(cuda_libs "")
if(YOKE_HAS_CUDA)
  set(cuda_libs -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lrt -ldl -lpthread)
endif()
set(c_libs -lyoke_c)
if(NOT YOKE_SHARED)
  find_package(OpenMP REQUIRED QUIET COMPONENTS CXX)
  list(APPEND yoke_libs ${cuda_libs} ${OpenMP_CXX_LIBRARIES} -lpthread -ldl)
  list(APPEND c_libs ${yoke_libs} -lstdc++ -lm)
endif()

# What a Makefile needs in place of yoke_add_kernels.
_yoke_kernel_flags(FALSE FALSE)
string(JOIN " " variables "kernel_cflags=-DYOKE_KERNELS" ${host_flags})
if(YOKE_HAS_CUDA)
  string(JOIN " " variables "${variables}\nkernel_nvccflags=-x cu -DYOKE_KERNELS" ${nvcc_flags})
  list(JOIN cuda_libs " " libs)
  string(APPEND variables "\nkernel_libs=${libs}")
endif()

set(includes [[-I${includedir}]])
yoke_add_pc(yoke "${PROJECT_DESCRIPTION}" VARIABLES "${variables}\n" CFLAGS ${includes} LIBS ${yoke_libs})
if(YOKE_HAS_C)
  yoke_add_pc(yoke-c "yoke for C" CFLAGS ${includes} LIBS ${c_libs})
endif()
if(YOKE_HAS_FORTRAN)
  yoke_add_pc(yoke-fortran "yoke for Fortran" CFLAGS ${includes}/yoke/fortran LIBS -lyoke_fortran ${c_libs})
endif()
if(YOKE_HAS_BLAS)
  yoke_add_pc(yoke-blas "BLAS routines whose results do not depend on the thread count" LIBS -lyoke_blas)
endif()
if(YOKE_HAS_MPI)
  yoke_add_pc(yoke-mpi "yoke across MPI ranks, for mpicxx" CFLAGS ${includes} LIBS -lyoke_mpi ${yoke_libs})
endif()
