# Kernel files in targets that have settings of their own.

if(NOT CMAKE_CROSSCOMPILING)
  yoke_add_program(own-settings foreign/ordinary.cpp)
  set_source_files_properties(foreign/ordinary.cpp PROPERTIES COMPILE_OPTIONS "-O2;-march=native;-ffp-contract=fast"
                                                              SKIP_PRECOMPILE_HEADERS ON)
  yoke_add_kernels(own-settings HOST_ONLY foreign/settings_test.cpp)
  target_compile_definitions(own-settings PRIVATE _GLIBCXX_DEBUG)
  target_precompile_headers(own-settings PRIVATE <vector> foreign/precompiled.hpp)
  add_backend_test(own-settings cpu COMMAND own-settings)
endif()

# yoke::math keeps its bits in a file that may fuse products, and that nvcc builds for speed.
add_test_program(contracted-tests)
yoke_add_contracted(contracted-tests foreign/contracted_test.cpp)
get_source_file_property(options foreign/contracted_test.cpp COMPILE_OPTIONS)
list(TRANSFORM options REPLACE "ftz=false" "ftz=true")
list(TRANSFORM options REPLACE "(prec-[a-z]+)=true" "\\1=false")
set_source_files_properties(foreign/contracted_test.cpp PROPERTIES COMPILE_OPTIONS "${options}")
foreach(backend cpu cuda)
  add_backend_test(contracted/${backend} ${backend} COMMAND contracted-tests)
endforeach()

if(YOKE_HAS_CUDA)
  yoke_add_program(two-files)
  yoke_add_kernels(two-files foreign/calling.cpp foreign/called.cpp)
  target_link_libraries(two-files PRIVATE OpenMP::OpenMP_CXX)
  target_compile_definitions(two-files PRIVATE $<$<COMPILE_LANGUAGE:CXX>:ONLY_FOR_CXX=7>)
  foreach(backend cpu cuda)
    add_backend_test(two-files/${backend} ${backend} COMMAND two-files CODE 0 OUTPUT "^2 threads, total 40, 7\n$")
  endforeach()
endif()
