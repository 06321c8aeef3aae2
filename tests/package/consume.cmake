# Installs the build, moves the install, and builds an example against it as an outside project.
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

if(EXISTS ${BUILD}/bin/yoke)
  run("${WORK}/moved here/bin/yoke" info)
endif()
