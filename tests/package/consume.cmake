# Installs the build, moves the install, and builds outside projects against it.
# Takes BUILD, WORK, EXAMPLES and COMPILER.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/installed)
file(RENAME ${WORK}/installed "${WORK}/moved here")

run(${CMAKE_COMMAND} -S ${EXAMPLES}/saxpy -B ${WORK}/saxpy "-DCMAKE_PREFIX_PATH=${WORK}/moved here"
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
run(${CMAKE_COMMAND} --build ${WORK}/saxpy)
run(${WORK}/saxpy/saxpy)

file(STRINGS ${WORK}/saxpy/CMakeCache.txt cuda_compiler REGEX "^CMAKE_CUDA_COMPILER")
file(STRINGS ${WORK}/saxpy/compile_commands.json leaked REGEX "\"command\".* -(f|W|m)[a-z]")
if(cuda_compiler OR leaked)
  message(FATAL_ERROR "yoke's build leaked into its consumer: ${cuda_compiler} ${leaked}")
endif()

set(configure ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/kernels -B ${WORK}/kernels "-DCMAKE_PREFIX_PATH=${WORK}/moved here"
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DEXAMPLES=${EXAMPLES} -DCMAKE_BUILD_TYPE=Release)
run(${configure} "-DCMAKE_CXX_FLAGS=-Wall -Wpedantic -Werror '-DGREETING=\"a, (b) > c\"'")
run(${CMAKE_COMMAND} --build ${WORK}/kernels)
run(${WORK}/kernels/consumer)
run(${WORK}/kernels/deposit/deposit)
file(STRINGS ${WORK}/kernels/compile_commands.json leaked REGEX "\"command\".*( -f|YOKE).*plain.cpp")
if(leaked)
  message(FATAL_ERROR "The kernels' flags leaked into a plain file: ${leaked}")
endif()
execute_process(COMMAND ${configure} -DCMAKE_CXX_FLAGS=-ffast-math OUTPUT_QUIET ERROR_VARIABLE refusal)
if(NOT refusal MATCHES "CMAKE_CXX_FLAGS has -ffast-math")
  message(FATAL_ERROR "-ffast-math was not refused: ${refusal}")
endif()

foreach(with OFF ON)
  file(REMOVE_RECURSE ${WORK}/bystanders)
  run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/bystanders -B ${WORK}/bystanders "-DCMAKE_PREFIX_PATH=${WORK}/moved here"
      -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DWITH_YOKE=${with})
  file(STRINGS ${WORK}/bystanders/compile_commands.json commands_${with} REGEX "\"command\".*/bystander[.]")
endforeach()
if(NOT commands_OFF OR NOT commands_ON STREQUAL commands_OFF)
  message(FATAL_ERROR "yoke changed unrelated targets from\n${commands_OFF}\nto\n${commands_ON}")
endif()

if(EXISTS ${BUILD}/bin/yoke)
  run("${WORK}/moved here/bin/yoke" info)
endif()
