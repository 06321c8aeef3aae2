# Unpacks CPack's archive, and runs the program in it.

include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -B ${WORK})
file(REMOVE_RECURSE ${WORK}/_CPack_Packages)
file(GLOB archive ${WORK}/yoke-*.tar.gz)
file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION "${PREFIX}")
file(GLOB program "${PREFIX}/*/bin/yoke")
execute_process(COMMAND ${program} compare saxpy dgemm --size 100 OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ldd ${program} OUTPUT_VARIABLE libraries COMMAND_ERROR_IS_FATAL ANY)
if(NOT table MATCHES "axpy.*same as.*gemm.*same as" OR libraries MATCHES "libyoke" AND NOT libraries MATCHES "moved here")
  message(FATAL_ERROR "The archive's program printed\n${table}\nand loaded\n${libraries}")
endif()
