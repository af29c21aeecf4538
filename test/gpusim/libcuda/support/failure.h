// How the simulator fails: one line on standard error, and a CUresult.
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "cuda.h"

// Prints the line and returns `error`.
__attribute__((format(printf, 2, 3))) CUresult complain(CUresult error, const char *format, ...);

// Prints the line and returns `error` from the innermost `attempt`.
__attribute__((format(printf, 2, 3))) _Noreturn void abandon(CUresult error, const char *format, ...);

// Abandons the loading of a module.
__attribute__((format(printf, 2, 3))) _Noreturn void reject_ptx(int line, const char *format, ...);

// An arena that runs out during `work` gives CUDA_ERROR_OUT_OF_MEMORY.
CUresult attempt(void (*work)(void *context), void *context);

// What this thread last printed.
const char *last_complaint(void);

// In a variadic function, fills the array `text` from the format and the arguments after it.
#define FORMAT_ARGUMENTS(text, format)                                                                                 \
  do {                                                                                                                 \
    va_list arguments_;                                                                                                \
    va_start(arguments_, format);                                                                                      \
    vsnprintf(text, sizeof(text), format, arguments_);                                                                 \
    va_end(arguments_);                                                                                                \
  } while (0)
