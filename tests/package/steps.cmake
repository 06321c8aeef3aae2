# What the package tests share. They take SOURCE, WORK and COMPILER, and most take BUILD and PARTS.

cmake_policy(VERSION 3.25)
set(EXAMPLES ${SOURCE}/examples)
string(REPLACE "," ";" PARTS "${PARTS}")
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})

# For a program that starts MPI without a launcher, in a container as root.
set(ENV{OMPI_ALLOW_RUN_AS_ROOT} 1)
set(ENV{OMPI_ALLOW_RUN_AS_ROOT_CONFIRM} 1)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Installs BUILD, and moves it to PREFIX.
set(PREFIX "${WORK}/moved here")
function(install_and_move)
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/installed)
  file(RENAME ${WORK}/installed "${PREFIX}")
endfunction()

# Configures the bystanders without yoke and with it, and fails if their commands differ.
function(check_bystanders)
  foreach(with OFF ON)
    file(REMOVE_RECURSE ${WORK}/bystanders)
    run(${CMAKE_COMMAND} -S ${SOURCE}/tests/package/bystanders -B ${WORK}/bystanders -DCMAKE_CXX_COMPILER=${COMPILER}
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DWITH_YOKE=${with} --no-warn-unused-cli ${ARGN})
    file(STRINGS ${WORK}/bystanders/compile_commands.json commands_${with} REGEX "\"command\".*/bystander[.]")
  endforeach()
  if(NOT commands_OFF OR NOT commands_ON STREQUAL commands_OFF)
    message(FATAL_ERROR "yoke changed unrelated targets from\n${commands_OFF}\nto\n${commands_ON}")
  endif()
endfunction()
