include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/yoke)
set(links "")
if(SKBUILD)
  set(links LIBRARY NAMELINK_SKIP)
endif()
install(TARGETS yoke EXPORT yoke-targets ${links} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS yoke_libm_watch EXPORT yoke-targets)
install(EXPORT yoke-targets NAMESPACE yoke:: DESTINATION ${package_folder})
foreach(part IN LISTS YOKE_PARTS)
  install(EXPORT yoke-${part}-targets NAMESPACE yoke:: DESTINATION ${package_folder})
endforeach()

configure_package_config_file(cmake/yoke-config.cmake.in yoke-config.cmake INSTALL_DESTINATION ${package_folder}
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(yoke-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/yoke-config.cmake ${PROJECT_BINARY_DIR}/yoke-config-version.cmake
              cmake/yoke-components.cmake cmake/yoke-cuda.cmake cmake/yoke-kernel-flags.cmake cmake/yoke-kernels.cmake
        DESTINATION ${package_folder})

if(YOKE_PROGRAMS)
  file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(yoke_program PROPERTIES INSTALL_RPATH "$ORIGIN/${library_folder}")
  install(TARGETS yoke_program)

  # All that an install needs, and no tests.
  list(TRANSFORM YOKE_PARTS PREPEND yoke_ OUTPUT_VARIABLE part_targets)
  add_custom_target(yoke_installed)
  add_dependencies(yoke_installed yoke_program yoke_libm_watch ${part_targets})
  if(SKBUILD)
    add_dependencies(yoke_installed yoke_python_stub)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CONTRIBUTING.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME yoke-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_IGNORE_FILES /build/ /[.]git/)
  include(CPack)
else()
  # After add_subdirectory or FetchContent, the parent's find_package(yoke) finds this build.
  file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/yoke-config.cmake @ONLY CONTENT [[
cmake_policy(VERSION 3.25)
set(yoke_HAS_CUDA @YOKE_HAS_CUDA@)
set(yoke_PARTS @YOKE_PARTS@)
include("@PROJECT_SOURCE_DIR@/cmake/yoke-components.cmake")
]])
  configure_file(${PROJECT_BINARY_DIR}/yoke-config-version.cmake ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/yoke-config-version.cmake COPYONLY)
endif()
