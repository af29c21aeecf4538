// Hands a script to the program gnuplot, which draws it as a PNG file.
#pragma once

#include <stdio.h>

// Returns an empty script, for commands and their data.
FILE *open_script(void);

// Closes the script. On the first rank, what it plots goes to `path`.
void run_script(FILE *script, const char *path);
