extern "C" {
#include "out_of_memory.h"
}

#include "llvm/Support/ErrorHandling.h"

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <unistd.h>

static struct sigaction earlier;

[[noreturn]] static void giveUp() {
  static const char line[] = "dgc: error: out of memory\n";
  (void)!write(STDERR_FILENO, line, sizeof line - 1);
  _exit(1);
}

// MLIR uses some of what malloc returns unchecked. Any other fault happens again, under the earlier handler.
static void onFault(int number, siginfo_t *fault, void *) {
  if (errno == ENOMEM && reinterpret_cast<uintptr_t>(fault->si_addr) < 65536) giveUp();
  sigaction(number, &earlier, nullptr);
}

void exit_when_out_of_memory(void) {
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { giveUp(); });
  llvm::install_out_of_memory_new_handler();
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlier);
}
