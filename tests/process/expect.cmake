# cmake -DCODE=<pattern> -DOUTPUT=<pattern> -DNEVER=<pattern> -P expect.cmake -- <command>...
# Fails unless the command ends with a matching exit code or signal, and prints a match for OUTPUT
# and none for NEVER, which may be empty.

math(EXPR last "${CMAKE_ARGC} - 1")
foreach(i RANGE ${last})
  if(DEFINED command)
    list(APPEND command "${CMAKE_ARGV${i}}")
  elseif(CMAKE_ARGV${i} STREQUAL "--")
    set(command "")
  endif()
endforeach()

execute_process(COMMAND ${command} RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT code MATCHES "^${CODE}$" OR NOT output MATCHES "${OUTPUT}")
  message(FATAL_ERROR "Expected exit code ${CODE} and a match for '${OUTPUT}', but got ${code} and:\n${output}")
endif()
if(NEVER AND output MATCHES "${NEVER}")
  message(FATAL_ERROR "Expected no match for '${NEVER}', but got:\n${output}")
endif()
