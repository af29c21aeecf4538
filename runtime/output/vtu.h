#pragma once

#include "output/whole_file.h"

// The ranks that write these together, or NULL.
const dg_ranks *dg_ranks_of_outputs(const dg_output *outputs, int output_count);

// Raises if the public call `caller` cannot write these.
void dg_check_outputs(const char *caller, const dg_output *outputs, int output_count);

// dg_vtu_write for the public call `caller`, which messages name. The file records `time`, unless that is NULL.
dg_status dg_vtu_write_at(const char *caller, dg_destination to, const double *time, const dg_output *outputs,
                          int output_count);
