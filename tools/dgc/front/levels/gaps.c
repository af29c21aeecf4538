// The levels of an `out` parameter that are yet to be written. They are kept by term, so that they follow its value
// through the arms of an `if`.
#include <string.h>

#include "levels/trial.h"

const bool *gaps_of(const kernel_state *kernel, const variable *of, const term *entry) {
  const int levels = of->value.place.space->levels;
  return entry ? TABLE_FIND(&kernel->gaps, entry) : memset(NEW(bool, levels), true, levels);
}

int first_gap(const kernel_state *kernel, const term *entry) {
  const bool *gaps = kernel ? TABLE_FIND(&kernel->gaps, entry) : NULL;
  int level = 0;
  while (gaps && !gaps[level]) level++;
  return gaps ? level : -1;
}

void merge_gaps(const evaluator *e, const variable *of, const term *merged, const term *a, const term *b) {
  if (!e->kernel || (first_gap(e->kernel, a) < 0 && first_gap(e->kernel, b) < 0)) return;
  const bool *of_a = gaps_of(e->kernel, of, a), *of_b = gaps_of(e->kernel, of, b);
  bool *gaps = NEW(bool, of->value.place.space->levels);
  for (int level = 0; level < of->value.place.space->levels; level++)
    gaps[level] = (of_a && of_a[level]) || (of_b && of_b[level]);
  *TABLE_SLOT(&e->kernel->gaps, merged) = gaps;
}

void fill_gaps(const trial *self, const variable *of, int component, int turn, bool *gaps) {
  EACH (each, self->cells)
    if (each->of == of && changes(each, component)) gaps[level_in_turn(each->at, turn)] = false;
}

bool *copy_of_gaps(const trial *self, const variable *of, int component) {
  const bool *gaps = gaps_of(self->outside.kernel, of, of->value.terms[component]);
  const int levels = of->value.place.space->levels;
  if (gaps) spend(self->outside.work, levels / 8 + self->turns / 8);
  return gaps ? memcpy(NEW(bool, levels), gaps, levels) : NULL;
}

void pass_on_gaps(const trial *run, const variable *of, tensor after) {
  for (int c = 0; c < size_of(after.shape); c++) {
    bool *gaps = copy_of_gaps(run, of, c);
    for (int turn = 0; gaps && turn < run->turns; turn++) fill_gaps(run, of, c, turn, gaps);
    if (gaps && memchr(gaps, true, of->value.place.space->levels))
      *TABLE_SLOT(&run->outside.kernel->gaps, after.terms[c]) = gaps;
  }
}

void fail_unwritten(MlirLocation at, const char *name, int level) {
  fail(at, "level %d of '%s' is read before it is written; declare it 'inout' to start from the caller's values", level,
       name);
}
