// An estimate of the registers that a map or a loop over levels needs. The counts of registers are a GPU thread's.
#pragma once

#include "recurrence.h"
#include "target.h"

// For addresses and indices, and for the loads that ptxas starts early.
enum { OTHER_REGISTERS = 48 };

typedef struct {
  int registers;
  term_list live; // at the peak
} pressure;

// For the terms order[first, end) alone. What they need of earlier terms, or leave for later ones, is in memory.
pressure pressure_of_terms(term_list order, int64_t first, int64_t end, int real_bytes);

// The same, without the memory that a search would otherwise pile up.
int registers_for_terms(term_list order, int64_t first, int64_t end, int real_bytes);

// The same for part of a loop's body, in reals, with those that it carries from turn to turn.
int values_in_turn(const recurrence *loop, term_list order, int64_t first, int64_t end);

// The worst of a chain's maps and loops.
pressure pressure_of_chain(MlirOperation chain, int real_bytes);

// How many reals a loop's body can hold before it spills badly.
int room_for_values(const target *machine);
