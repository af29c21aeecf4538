// Two ways to write out log_mean(a, b) = (b - a) / (log b - log a). Both give the same bits for (b, a).
#pragma once

#include "formula.h"

// Each becomes a series where a and b are close, and otherwise one logarithm, which is in an arm that can be skipped.
term_list open_log_means(formula *in, term_list roots);

// From log a and log b, for when each serves many means. Its error grows with them: it is at most about 12 |log a|
// roundings, just beyond the series' reach.
const term *open_log_mean_by_logs(formula *in, const term *a, const term *b, int real_bytes);

MlirOperation find_log_mean(MlirOperation within); // or null
