# Offers a runtime library to other builds, from the build folder and once it is installed: to CMake as dg::dg or, for
# dg-NAME, dg::NAME, and to pkg-config through the file TARGET.pc.in in the current folder.
function(publish_library target header)
  string(REGEX REPLACE "^dg-" "" name ${target})
  add_library(dg::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT dg ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
  install(FILES ${PROJECT_SOURCE_DIR}/runtime/include/${header} DESTINATION include)

  set(pc_includedir ${PROJECT_SOURCE_DIR}/runtime/include)
  set(pc_libdir ${PROJECT_BINARY_DIR}/lib)
  configure_file(${target}.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/${target}.pc @ONLY)
  set(pc_includedir "\${pcfiledir}/../../include")
  set(pc_libdir "\${pcfiledir}/..")
  configure_file(${target}.pc.in ${PROJECT_BINARY_DIR}/to_install/${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/to_install/${target}.pc DESTINATION lib/pkgconfig)
endfunction()
