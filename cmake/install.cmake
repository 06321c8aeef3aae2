include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/yoke)
install(TARGETS yoke EXPORT yoke-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT yoke-targets NAMESPACE yoke:: DESTINATION ${package_folder})

configure_package_config_file(cmake/yoke-config.cmake.in yoke-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(yoke-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/yoke-config.cmake ${PROJECT_BINARY_DIR}/yoke-config-version.cmake
              cmake/yoke-cuda.cmake cmake/yoke-kernels.cmake
        DESTINATION ${package_folder})

if(YOKE_PROGRAMS)
  file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(yoke_program PROPERTIES INSTALL_RPATH "$ORIGIN/${library_folder}")
  install(TARGETS yoke_program)
endif()
