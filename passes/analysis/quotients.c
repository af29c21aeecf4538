#include "analysis/quotients.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/cost.h"

// In cycles: what a quotient takes on the other pipes, and what a batch's test does.
static const double cycles_of_quotient = 2.25, cycles_of_batch = 1.5;

typedef struct {
  double divider, others;
} load;

// The divider works beside the other pipes, though never quite hidden by them.
static double time_of(load busy) { return DG_MAX(busy.divider, busy.others) + 0.3 * DG_MIN(busy.divider, busy.others); }

static load load_of(const target *machine, term_list order) {
  load busy = {.others = cost_of_terms(order).issue / 2};
  EACH (each, order) {
    if ((*each)->kind != TERM_DIV && (*each)->kind != TERM_SQRT) continue;
    busy.divider += machine->division_cycles;
    busy.others -= issue_of((*each)->kind) / 2;
  }
  return busy;
}

typedef LIST(term_list) term_groups;

static void add_to_group(term_groups *groups, table *index_of, uintptr_t key, const term *added) {
  void **index = TABLE_SLOT(index_of, key);
  if (!*index) {
    *index = boxed(groups->count);
    PUSH(*groups, (term_list){0});
  }
  PUSH(groups->items[unboxed(*index)], added);
}

// The most divisions on a path to each term. Those of one depth cannot need each other.
static table division_depths(term_list order) {
  table depths = {0};
  EACH (each, order) {
    int64_t depth = 0;
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++)
      depth = DG_MAX(depth, unboxed(TABLE_FIND(&depths, (*each)->operands[i])));
    *TABLE_SLOT(&depths, *each) = boxed(depth + ((*each)->kind == TERM_DIV));
  }
  return depths;
}

// All the numerators of a batch are in registers at once.
static term_groups cut_into_batches(const target *machine, term_list divisions, const table *depths) {
  term_groups by_depth = {0}, batches = {0};
  table index_of = {0};
  EACH (each, divisions)
    if (!is_constant((*each)->operands[0], 1))
      add_to_group(&by_depth, &index_of, (uintptr_t)TABLE_FIND(depths, *each), *each);
  EACH (group, by_depth) {
    const int64_t parts = dg_ceil_div(group->count, DG_MIN(machine->registers * 3 / 8, 12));
    for (int64_t part = 0; part < parts; part++) {
      const int64_t first = group->count * part / parts, end = group->count * (part + 1) / parts;
      PUSH(batches, (term_list){group->items + first, end - first});
    }
  }
  return batches;
}

// Keeps as many of the last batches as is fastest. The first stay with the divider, since they would wait longest for
// the reciprocal.
static term_groups worthwhile_batches(const target *machine, load *busy, term_groups batches, const term *divisor) {
  load trial = {busy->divider + (divisor->kind != TERM_CONSTANT) * machine->division_cycles, busy->others + 1};
  int64_t kept = 0;
  for (int64_t count = 1; count <= batches.count; count++) {
    const double quotients = (double)batches.items[batches.count - count].count;
    trial.divider -= quotients * machine->division_cycles;
    trial.others += cycles_of_batch + quotients * cycles_of_quotient;
    if (time_of(trial) < time_of(*busy)) *busy = trial, kept = count;
  }
  return (term_groups){batches.items + batches.count - kept, kept};
}

static int by_falling_count(const void *first, const void *second) {
  const term_list *a = first, *b = second;
  return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : a->items[0]->id - b->items[0]->id;
}

static bool has_fused_multiply_add(const target *machine) {
  return machine->gpu || strcmp(machine->architecture, "x86_64") != 0 || strstr(machine->features, "fma");
}

// Rounded once, as the module's own division would.
static const term *reciprocal_of(const target *machine, formula *terms, const term *divisor) {
  if (divisor->kind == TERM_CONSTANT && machine->real_bytes == sizeof(float))
    return term_constant(terms, 1.0F / (float)divisor->constant);
  terms->location = divisor->location;
  return term_binary(terms, TERM_DIV, term_constant(terms, 1), divisor);
}

table batch_quotients(const target *machine, formula *terms, term_list order) {
  enum { MOST_TERMS = 1500 }; // a longer body is cut into pieces, which must not branch
  table batch_of = {0}, index_of = {0};
  if (order.count > MOST_TERMS) return batch_of;
  term_groups by_divisor = {0};
  EACH (each, order)
    if ((*each)->kind == TERM_DIV) add_to_group(&by_divisor, &index_of, (uintptr_t)(*each)->operands[1], *each);
  if (!by_divisor.count || !has_fused_multiply_add(machine)) return batch_of;
  qsort(by_divisor.items, by_divisor.count, sizeof *by_divisor.items, by_falling_count);

  const table depths = division_depths(order);
  load busy = load_of(machine, order);
  EACH (divisions, by_divisor) {
    const term_groups batches = worthwhile_batches(machine, &busy, cut_into_batches(machine, *divisions, &depths),
                                                   divisions->items[0]->operands[1]);
    EACH (members, batches) {
      quotient_batch *batch =
          COPY((quotient_batch){*members, reciprocal_of(machine, terms, members->items[0]->operands[1])});
      EACH (each, *members) *TABLE_SLOT(&batch_of, *each) = batch;
    }
  }
  return batch_of;
}
