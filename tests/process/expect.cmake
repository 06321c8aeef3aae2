# cmake -DCODE=<pattern> -DOUTPUT=<pattern> -P expect.cmake -- <command>...
# Fails unless the command ends with a matching exit code or signal, and prints a match.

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
