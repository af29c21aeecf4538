// Finds the row of each element by its tag. Each rank reads an equal share of the tags, whatever its elements.
#pragma once

#include "checkpoint/entries.h"
#include "checkpoint/tables.h"

// Returns a row for each of the entry's items of that shape, or DG_NONE if the table has not its tag.
int64_t *dg_find_rows(dg_handles *handles, dg_open_table *tags, const dg_entry *entry, dg_shape shape);
