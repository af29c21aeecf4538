// The end of a run that fails for a cause outside the program: a flag, a file or a tool.
#pragma once

// Prints "dgc: error: ..." and exits with status 1.
__attribute__((format(printf, 1, 2))) _Noreturn void fatal(const char *pattern, ...);
