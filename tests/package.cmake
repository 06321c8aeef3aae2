# Each way into yoke, from projects outside its build.

function(add_package_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}
           ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/package/${script}.cmake)
endfunction()

set(parts ${YOKE_PARTS})
if(NOT TARGET with_kokkos)
  list(REMOVE_ITEM parts kokkos)
endif()
list(JOIN parts "," parts)
set(this_build -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DPARTS=${parts})
list(JOIN Kokkos_DEVICES "," devices)
add_package_test(package/find_package consume ${this_build} -DKOKKOS=${Kokkos_DIR} -DKOKKOS_DEVICES=${devices})
set_tests_properties(package/find_package PROPERTIES LABELS ways-in)
if(Python3_FOUND)
  add_package_test(package/tutorial tutorial ${this_build} -DPYTHON=${Python3_EXECUTABLE})
  set_tests_properties(package/tutorial PROPERTIES LABELS ways-in)
endif()
find_program(YOKE_PKG_CONFIG pkg-config)
if(YOKE_PKG_CONFIG)
  add_package_test(package/pkg-config pkg_config ${this_build} -DNVCC=${CMAKE_CUDA_COMPILER})
endif()
if(YOKE_PROGRAMS AND PROJECT_IS_TOP_LEVEL)
  add_package_test(package/cpack archive ${this_build})
endif()

add_package_test(package/build-testing build_testing -DCOMPILER=${CMAKE_CXX_COMPILER} -DHIGHWAY=${YOKE_HIGHWAY_INCLUDE_DIR})
if(YOKE_HAS_CUDA)
  add_package_test(package/unsupported-host unsupported_host -DCOMPILER=${CMAKE_CXX_COMPILER} -DNVCC=${CMAKE_CUDA_COMPILER}
                   -DHIGHWAY=${YOKE_HIGHWAY_INCLUDE_DIR})
endif()

# With a default build, which is g++, shared and CUDA, these cover every pair of those three choices.
function(add_way_in way compiler type cuda)
  set(name ways-in/${way}/${compiler}/${type}/cuda-${cuda})
  string(REPLACE "+" "x" name ${name})
  add_package_test(${name} embed -DWAY=${way} -DCOMPILER=${compiler} -DTYPE=${type} -DCUDA=${cuda}
                   -DNVCC=${CMAKE_CUDA_COMPILER})
  set_tests_properties(${name} PROPERTIES LABELS ways-in TIMEOUT 3600)
endfunction()
if(YOKE_HAS_CUDA)
  add_way_in(add_subdirectory clang++ static ON)
endif()
add_way_in(add_subdirectory g++ static OFF)
add_way_in(FetchContent clang++ shared OFF)
