# Finds LLVM, and chooses compilers to suit it, before project().
#
# MLIR finds an op's traits by the names of C++ types, which GCC and clang spell differently. With the wrong one dgc builds
# without a warning, and then rejects every program. Debian builds MLIR with clang, and conda-forge with GCC.

function(is_llvm_22 result candidate)
  execute_process(COMMAND ${candidate} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "^22\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config NAMES_PER_DIR VALIDATOR is_llvm_22)
if(NOT LLVM_CONFIG)
  message(FATAL_ERROR "dgc needs LLVM and MLIR 22: put their llvm-config on PATH, or see docs/install.md.")
endif()
execute_process(COMMAND ${LLVM_CONFIG} --libdir OUTPUT_VARIABLE llvm_libdir OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS ${llvm_libdir}/libMLIRCAPIIR.a)
  message(FATAL_ERROR "dgc needs MLIR beside LLVM, and ${llvm_libdir} has no libMLIRCAPIIR.a. See docs/install.md.")
endif()

file(STRINGS ${llvm_libdir}/libMLIRCAPIIR.a as_gcc_spells_it REGEX "with DesiredTypeName" LIMIT_COUNT 1)
if(as_gcc_spells_it)
  set(mlir_compiler_id GNU)
  find_program(CMAKE_CXX_COMPILER NAMES g++)
else()
  set(mlir_compiler_id Clang)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++)
endif()
# The C is clang's in either case, so that libdg and compiled modules share one OpenMP library.
find_program(CMAKE_C_COMPILER NAMES clang-22 clang)

function(check_compilers)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "dgc's C needs clang: set CMAKE_C_COMPILER, in a new build folder.")
  elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL mlir_compiler_id)
    message(FATAL_ERROR "This MLIR was built by ${mlir_compiler_id} C++, so dgc must be too: set CMAKE_CXX_COMPILER, "
                        "in a new build folder.")
  endif()
endfunction()
