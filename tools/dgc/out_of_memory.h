// The allocations of LLVM and MLIR, which their C APIs have no say in.
#pragma once

// From now on one that fails prints a line and exits with status 1, where LLVM would abort.
void exit_when_out_of_memory(void);
