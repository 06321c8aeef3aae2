# cmake -DPROGRAM=<example> -DWORK=<file stem> -DBACKENDS=<a,b> -P same_output.cmake
# Fails unless the example passes its own check, and prints and writes on each backend exactly what
# it does on serial.

string(REPLACE "," ";" BACKENDS "${BACKENDS}")
foreach(backend IN ITEMS serial ${BACKENDS})
  set(ENV{YOKE_BACKEND} ${backend})
  execute_process(COMMAND ${PROGRAM} ${WORK}.out RESULT_VARIABLE code OUTPUT_VARIABLE printed ERROR_VARIABLE log)
  if(NOT code EQUAL 0 OR NOT log MATCHES " on ${backend}")
    message(FATAL_ERROR "On ${backend} it ended with ${code}:\n${log}${printed}")
  endif()
  set(written "")
  if(EXISTS ${WORK}.out)
    file(SHA256 ${WORK}.out written)
    file(REMOVE ${WORK}.out)
  endif()
  if(NOT DEFINED expected)
    set(expected "${printed}${written}")
  elseif(NOT expected STREQUAL "${printed}${written}")
    message(FATAL_ERROR "serial gave\n${expected}\nbut ${backend} gave\n${printed}${written}")
  endif()
endforeach()
