# The component `program` is inkmend with its configs and manual; `library` is the engine, for find_package(inkmend).
include(CMakePackageConfigHelpers)

if(INKMEND_PROGRAM)
  # Libraries such as HDF5 may lie where the loader does not look. With a path of its own, the built program would
  # get an empty entry too, and load libraries from the current folder.
  set_target_properties(inkmend PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS inkmend COMPONENT program)
  install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/inkmend COMPONENT program)
  install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
  install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
endif()

set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/inkmend)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/inkmend)
list(TRANSFORM engine_layers PREPEND inkmend_ OUTPUT_VARIABLE libraries)
install(TARGETS ${libraries} EXPORT inkmend COMPONENT library INCLUDES DESTINATION ${include_dir})
install(DIRECTORY ${engine_layers} DESTINATION ${include_dir} COMPONENT library FILES_MATCHING PATTERN *.h)
install(EXPORT inkmend NAMESPACE inkmend:: FILE inkmend-targets.cmake DESTINATION ${package_dir} COMPONENT library)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libinkmend-dev COMPONENT library)

set(package ${PROJECT_BINARY_DIR}/package/inkmend-config)
configure_file(cmake/inkmend-config.cmake.in ${package}.cmake @ONLY)
write_basic_package_version_file(${package}-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package}.cmake ${package}-version.cmake third_party/engine.cmake
  DESTINATION ${package_dir} COMPONENT library)
