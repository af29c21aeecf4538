#include "input/errors.h"

#include <assert.h>
#include <ctype.h>
#include <setjmp.h>
#include <string.h>

#include "input/size_limits.h"
#include "input/source.h"
#include "support/table.h"

typedef struct {
  const char *function;
  MlirLocation at;
} active_call;

static struct errors {
  jmp_buf *escape; // of the innermost attempt
  bool halted, last_was_printed;
  int count;
  MlirLocation *muffled; // of the first error in a quiet attempt
  table reported;        // locations
  LIST(active_call) calls;
} errors;

void forget_errors(void) { errors = (struct errors){0}; }

bool attempt(void (*work)(void *context), void *context) {
  jmp_buf escape;
  jmp_buf *const outer = errors.escape;
  const int64_t depth = errors.calls.count;
  errors.escape = &escape;
  if (setjmp(escape)) {
    errors.escape = outer;
    errors.calls.count = depth;
    if (errors.halted && outer) give_up();
    return false;
  }
  work(context);
  errors.escape = outer;
  return true;
}

bool attempt_quietly(void (*work)(void *context), void *context, MlirLocation *failure) {
  MlirLocation *const outer = errors.muffled;
  *(errors.muffled = failure) = NOWHERE;
  const bool has_ended = attempt(work, context);
  errors.muffled = outer;
  return has_ended && !failure->ptr;
}

void give_up(void) {
  assert(has_errors() || errors.muffled);
  longjmp(*errors.escape, 1);
}

// Innermost first. The middle of a long chain is left out.
static void print_calls(void) {
  enum { SHOWN_AT_EACH_END = 4 };
  const int64_t count = errors.calls.count, hidden = count - 2 * (int64_t)SHOWN_AT_EACH_END;
  for (int64_t i = count - 1; i >= 0; i--) {
    if (hidden > 1 && i == count - 1 - SHOWN_AT_EACH_END) {
      report_note(NOWHERE, "and through %s more", counted(hidden, "call"));
      i -= hidden;
    }
    report_note(errors.calls.items[i].at, "in this call to '%s'", errors.calls.items[i].function);
  }
}

static void print_error(MlirLocation at, const char *message) {
  if (errors.muffled) {
    if (!errors.muffled->ptr) *errors.muffled = at;
    errors.last_was_printed = false;
    return;
  }
  void **reported = TABLE_SLOT(&errors.reported, at);
  errors.last_was_printed = !*reported || mlirLocationIsNull(at);
  if (!errors.last_was_printed) return;
  *reported = &errors;
  if (++errors.count > MAX_ERRORS) {
    print_diagnostic(NOWHERE, "note", format("stopping after %d errors", MAX_ERRORS));
    errors.halted = true;
    return;
  }
  print_diagnostic(at, "error", message);
  print_calls();
}

void report_error(MlirLocation at, const char *pattern, ...) {
  print_error(at, FORMAT_ARGUMENTS(pattern));
  if (errors.halted) give_up();
}

void fail(MlirLocation at, const char *pattern, ...) {
  print_error(at, FORMAT_ARGUMENTS(pattern));
  give_up();
}

void fail_for_good(MlirLocation at, const char *pattern, ...) {
  errors.muffled = NULL;
  print_error(at, FORMAT_ARGUMENTS(pattern));
  errors.halted = true;
  give_up();
}

void report_note(MlirLocation at, const char *pattern, ...) {
  if (errors.last_was_printed) print_diagnostic(at, "note", FORMAT_ARGUMENTS(pattern));
}

bool has_errors(void) { return errors.count > 0; }

void enter_call(const char *function, MlirLocation at) { PUSH(errors.calls, (active_call){function, at}); }
void leave_call(void) { errors.calls.count--; }
int call_depth(void) { return errors.calls.count; }

// Insertions, deletions, changes and swaps of neighbours. Case is free.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
  assert(a_length >= 0 && b_length >= 0 && b_length <= MAX_NAME_BYTES);
  int rows[3][MAX_NAME_BYTES + 1] = {0};
  for (int i = 0; i <= a_length; i++) {
    int *row = rows[i % 3];
    const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    for (int j = 0; j <= b_length; j++) {
      row[j] = i + j;
      if (!i || !j) continue;
      const bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
      row[j] = DG_MIN(above[j - 1] + differs, DG_MIN(above[j], row[j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = DG_MIN(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[a_length % 3][b_length];
}

const char *suggestion(const char *misspelt, string_list candidates) {
  const int length = strnlen(misspelt, MAX_NAME_BYTES);
  const char *best = NULL;
  int tolerance = DG_MIN(length / 3, 3);
  EACH (candidate, candidates) {
    const int other_length = strnlen(*candidate, MAX_NAME_BYTES);
    if (other_length > length + tolerance || other_length < length - tolerance) continue;
    const int distance = edit_distance(misspelt, length, *candidate, other_length);
    if (distance > tolerance) continue;
    best = *candidate;
    tolerance = distance - 1;
  }
  return best ? format("; did you mean '%s'?", best) : "";
}
