# dg_add_module(<target> <file.dg>... [NAME <prefix>] [DEFINES <name>=<value>...] [IMPORT_DIRS <dir>...]
#               [SCHEDULES <file>...] [OPTIONS <flag>...])
#
# Compiles each program into the target, which becomes a static library unless it exists. The target, and whatever links
# to it, can then include <prefix>.h and is linked with libdg. The prefix is the program's stem unless NAME gives one.

cmake_policy(VERSION 3.20...3.25) # its functions keep these, whatever the project asks for

function(_dg_compile target program name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.dg")
  set(stem "${folder}/${name}")
  cmake_path(ABSOLUTE_PATH program)
  cmake_path(GET program FILENAME shown)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${stem}.o" "${stem}.h"
    COMMAND dg::dgc "${program}" ${ARGN} -o "${stem}.o" -MD
    DEPENDS dg::dgc "${program}"
    DEPFILE "${stem}.d"
    COMMENT "Compiling ${shown} into ${name}.o"
    VERBATIM)
  # A custom command belongs to this folder, and the target may come from another.
  add_custom_target(${target}-${name}-dg DEPENDS "${stem}.o")
  add_dependencies(${target} ${target}-${name}-dg)
  target_sources(${target} PRIVATE "${stem}.o")
  set_source_files_properties("${stem}.o" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON EXTERNAL_OBJECT ON)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()

function(dg_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" NAME "DEFINES;IMPORT_DIRS;SCHEDULES;OPTIONS")
  list(LENGTH given_UNPARSED_ARGUMENTS count)
  if(count EQUAL 0)
    message(FATAL_ERROR "dg_add_module(${target}) needs a .dg file.")
  elseif(count GREATER 1 AND given_NAME)
    message(FATAL_ERROR "dg_add_module(${target}) has ${count} programs, but NAME can serve only one.")
  endif()

  list(TRANSFORM given_DEFINES PREPEND -D OUTPUT_VARIABLE flags)
  foreach(folder IN LISTS given_IMPORT_DIRS)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags "-I${folder}")
  endforeach()
  foreach(schedule IN LISTS given_SCHEDULES)
    cmake_path(ABSOLUTE_PATH schedule)
    list(APPEND flags "--schedule=${schedule}")
  endforeach()

  if(NOT TARGET ${target})
    add_library(${target} STATIC)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    list(FILTER languages INCLUDE REGEX "^(C|CXX|Fortran)$")
    list(GET languages 0 language)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE ${language})
  endif()
  # target_link_libraries would bind the caller to one of its two signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES dg::dg)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES dg::dg)

  foreach(program IN LISTS given_UNPARSED_ARGUMENTS)
    if(NOT program MATCHES "\\.dg$")
      message(FATAL_ERROR "dg_add_module(${target}): '${program}' is not a .dg file. Flags for dgc go after OPTIONS.")
    endif()
    cmake_path(GET program STEM LAST_ONLY name)
    if(given_NAME)
      set(name "${given_NAME}")
    endif()
    _dg_compile(${target} "${program}" "${name}" ${flags} ${given_OPTIONS})
  endforeach()
endfunction()
