# The installed tree, and the files through which other builds find it. Its parts name each other by relative paths, so
# it may be moved.
include(CMakePackageConfigHelpers)

set(staging ${PROJECT_BINARY_DIR}/to_install)

install(TARGETS dgc EXPORT dg RUNTIME DESTINATION bin)
install(TARGETS dg-opt RUNTIME DESTINATION bin)
install(DIRECTORY tools/library/ DESTINATION share/dg)
install(DIRECTORY docs/ DESTINATION share/doc/dgc)
install(FILES LICENSE DESTINATION share/doc/dgc RENAME copyright)

configure_file(tools/cmake/dgConfig.cmake.in ${staging}/dgConfig.cmake @ONLY)
write_basic_package_version_file(${staging}/dgConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT dg NAMESPACE dg:: FILE dgTargets.cmake DESTINATION lib/cmake/dg)
install(FILES ${staging}/dgConfig.cmake ${staging}/dgConfigVersion.cmake tools/cmake/dgAddModule.cmake
        DESTINATION lib/cmake/dg)
