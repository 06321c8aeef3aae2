# Builds yoke inside another project, with none of the packages that only its programs need. Then it
# installs that build, and consumes the install. Takes WAY, TYPE (static or shared), CUDA and NVCC.

include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
string(COMPARE EQUAL ${TYPE} shared shared)
set(options -DYOKE_SHARED=${shared} -DYOKE_CUDA=${CUDA} -DYOKE_C=ON -DYOKE_BLAS=ON -DYOKE_FORTRAN=ON -DYOKE_WARNINGS_AS_ERRORS=ON)
list(APPEND options -DCMAKE_UNITY_BUILD=ON)  # Quicker, and a parent may ask for it.
foreach(package doctest CLI11 nlohmann_json)
  list(APPEND options -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON)
endforeach()
if(CUDA)
  list(APPEND options -DCMAKE_CUDA_COMPILER=${NVCC} -DCMAKE_CUDA_ARCHITECTURES=75-virtual)  # Quick, and any GPU runs it.
else()
  set(NVCC "")
endif()

set(origin -DSOURCE=${SOURCE})
check_bystanders(${options} ${origin})
if(WAY STREQUAL "FetchContent")
  # A repository of the files as they are now, committed or not.
  foreach(entry CMakeLists.txt algorithms backends cmake core interop)
    file(COPY ${SOURCE}/${entry} DESTINATION ${WORK}/origin)
  endforeach()
  set(git git -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false)
  run(${git} init --quiet --initial-branch=main)
  run(${git} add .)
  run(${git} commit --quiet --message=yoke)
  set(origin -DURL=file://${WORK}/origin)
endif()

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/parent -B ${WORK}/parent -DCMAKE_CXX_COMPILER=${COMPILER}
    -DEXAMPLES=${EXAMPLES} --no-warn-unused-cli ${options} ${origin})
run(${CMAKE_COMMAND} --build ${WORK}/parent --parallel ${cores})
foreach(program parent_heat deposit/deposit power/power cg_fortran/cg_fortran)
  run(${WORK}/parent/${program})
endforeach()

foreach(script consume pkg_config)
  run(${CMAKE_COMMAND} -DSOURCE=${SOURCE} -DWORK=${WORK}/${script} -DBUILD=${WORK}/parent -DCOMPILER=${COMPILER}
      -DPARTS=c,fortran,blas -DNVCC=${NVCC} -P ${CMAKE_CURRENT_LIST_DIR}/${script}.cmake)
endforeach()
file(REMOVE_RECURSE ${WORK})
