// Writes a file whole or not at all. The bytes go to a temporary file beside it, which takes its name only when all of
// them are on the disk. Until then, and after any failure, an older file of that name is untouched.
#pragma once

#include <stddef.h>

#include "base/ranks.h"

typedef struct dg_writer dg_writer;

// Runs `fill` under dg_guard, and in the C locale.
dg_status dg_write_whole_file(const char *path, void (*fill)(dg_writer *writer, void *context), void *context);

// The same under dg_collectively (base/collective.h): no rank's file takes its name until all are complete. A rank that
// writes none passes NULL for the path, and its `fill` gets NULL for the writer.
dg_status dg_write_whole_files(const dg_ranks *ranks, const char *path, void (*fill)(dg_writer *writer, void *context),
                               void *context);

// The path without its folders.
const char *dg_file_name(const char *path);

// These raise DG_ERROR_FILE.
void dg_flush(dg_writer *writer); // to the disk
void dg_put(dg_writer *writer, const void *bytes, size_t count);
__attribute__((format(printf, 2, 3))) void dg_print(dg_writer *writer, const char *format, ...);
