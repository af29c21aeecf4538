// How the front end fails. Work that can be passed over, such as a statement, runs under `attempt`; `fail`, from any
// depth, reports an error and abandons that work. A location gets one error, however often it is evaluated.
#pragma once

#include "ir.h"
#include "support/text.h"

#define NOWHERE ((MlirLocation){NULL})

// False if the work was abandoned.
bool attempt(void (*work)(void *context), void *context);

// The same, but an error is not reported, unless it is for good. It only leaves its place in `failure`.
bool attempt_quietly(void (*work)(void *context), void *context, MlirLocation *failure);

__attribute__((format(printf, 2, 3))) _Noreturn void fail(MlirLocation at, const char *pattern, ...);

// Abandons every attempt, for when the rest of the program would only fail in the same way.
__attribute__((format(printf, 2, 3))) _Noreturn void fail_for_good(MlirLocation at, const char *pattern, ...);

// Abandons the work in silence, because its cause has been reported.
_Noreturn void give_up(void);

// These return. A note belongs to the last error.
__attribute__((format(printf, 2, 3))) void report_error(MlirLocation at, const char *pattern, ...);
__attribute__((format(printf, 2, 3))) void report_note(MlirLocation at, const char *pattern, ...);

bool has_errors(void);
void forget_errors(void);

// Errors between these get a note for the call.
void enter_call(const char *function, MlirLocation at);
void leave_call(void);
int call_depth(void);

// "; did you mean 'x'?" for the first of the closest candidates, or "" if none is close.
const char *suggestion(const char *misspelt, string_list candidates);
