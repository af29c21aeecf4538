#pragma once

#include "output/whole_file.h"

// dg_vtu_write for the public call `caller`, which messages name. The file records `time`, unless that is NULL.
dg_status dg_vtu_write_at(const char *caller, dg_destination to, const double *time, const dg_output *outputs,
                          int output_count);
