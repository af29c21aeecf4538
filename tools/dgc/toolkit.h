// The two things that dgc needs of the CUDA toolkit. These exit on failure.
#pragma once

#include "command/options.h"
#include "support/text.h"

typedef struct {
  const char *ptxas, *libdevice;
} toolkit;

// In CUDA_HOME if that is set; otherwise in CUDA_PATH, beside the ptxas on the PATH, or in /usr/local/cuda.
toolkit find_toolkit(void);

// Returns the cubin, and puts what ptxas -v says in `log`.
text assemble(const toolkit *tools, text ptx, const options *chosen, text *log);
