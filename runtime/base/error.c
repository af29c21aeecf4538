#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char sentence[1024];
static _Thread_local jmp_buf *innermost_guard;
static _Thread_local dg_status raised;

const char *dg_error(void) { return sentence; }

dg_status dg_fail(dg_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  return status;
}

void dg_raise(dg_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  raised = status;
  longjmp(*innermost_guard, 1);
}

void dg_raise_on_failure(dg_status status) {
  raised = status;
  if (status != DG_OK) longjmp(*innermost_guard, 1);
}

dg_status dg_guard(void (*work)(void *context), void *context) {
  jmp_buf escape;
  jmp_buf *const outer = innermost_guard;
  innermost_guard = &escape;
  if (setjmp(escape)) {
    innermost_guard = outer;
    return raised;
  }
  work(context);
  innermost_guard = outer;
  return DG_OK;
}
