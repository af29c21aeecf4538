// --dg-split for a dg.recurrence: loop distribution. A strand is one component of one result. Work that is in a cycle
// with a strand, through its taps and puts, must stay in one loop; between such cycles the body can be cut, and each
// part then runs through all the levels before the next. What a later part needs of an earlier is stored for each turn.
#include "analysis/levels.h"
#include "analysis/naming.h"
#include "analysis/pressure.h"
#include "editing.h"
#include "graphs/strong_components.h"
#include "stacks.h"
#include "transforms/split/split.h"

typedef struct {
  MlirOperation op;
  recurrence whole;
  term_list order; // cycle by cycle
  int cycles;
  int *starts;      // [cycle] in `order`, and the end
  table cycle_of;   // term
  int *put_cycles;  // [put]
  site store;       // for what passes between parts
  value_list state; // [result]: after the parts so far
  table stored;     // term -> the tap that reads it back
  recurrence part;
  int *part_results; // [result]: one more than its number in the part
} distribution;

static int cycle_of(const distribution *self, const term *t) { return (int)unboxed(TABLE_FIND(&self->cycle_of, t)); }

static int strand_node(table *nodes, int result, int component) {
  const int key[] = {result, component};
  void **node = table_slot(nodes, key, sizeof key);
  if (!*node) *node = boxed((int64_t)nodes->count - 1);
  return (int)unboxed(*node);
}

// The strands are the first nodes, and then come the terms.
static int *find_cycles(distribution *self, term_list terms) {
  const recurrence *loop = &self->whole;
  table strands = {0}, node_of = {0};
  EACH (writer, loop->puts) strand_node(&strands, writer->result, writer->component);
  EACH (reader, loop->taps)
    if (reader->kind == TAP_RESULT) strand_node(&strands, reader->result, reader->component);
  const int first_term = (int)strands.count;
  int_list *edges = NEW(int_list, first_term + terms.count);
  for (int k = 0; k < terms.count; k++) {
    const term *t = terms.items[k];
    *TABLE_SLOT(&node_of, t) = boxed(first_term + k);
    for (int i = 0; i < term_infos[t->kind].arity; i++)
      PUSH(edges[first_term + k], (int)unboxed(TABLE_FIND(&node_of, t->operands[i])));
    if (t->kind != TERM_INPUT || tap_of(loop, t)->kind != TAP_RESULT) continue;
    const int strand = strand_node(&strands, tap_of(loop, t)->result, tap_of(loop, t)->component);
    PUSH(edges[first_term + k], strand);
    PUSH(edges[strand], first_term + k);
  }
  EACH (writer, loop->puts) {
    const int strand = strand_node(&strands, writer->result, writer->component);
    PUSH(edges[strand], (int)unboxed(TABLE_FIND(&node_of, writer->value)));
  }
  int *cycles = strong_components(edges, first_term + (int)terms.count);
  self->put_cycles = NEW(int, loop->puts.count);
  for (int p = 0; p < loop->puts.count; p++)
    self->put_cycles[p] = cycles[strand_node(&strands, loop->puts.items[p].result, loop->puts.items[p].component)];
  return cycles + first_term;
}

static void order_by_cycles(distribution *self) {
  const term_list terms = terms_in_order(put_values(&self->whole));
  const int *cycles = find_cycles(self, terms);
  int count = 0;
  for (int p = 0; p < self->whole.puts.count; p++) count = DG_MAX(count, self->put_cycles[p] + 1);
  term_list *members = NEW(term_list, count);
  for (int k = 0; k < terms.count; k++) {
    *TABLE_SLOT(&self->cycle_of, terms.items[k]) = boxed(cycles[k]);
    PUSH(members[cycles[k]], terms.items[k]);
  }
  self->cycles = count;
  self->starts = NEW(int, count + 1);
  for (int cycle = 0; cycle < count; cycle++) {
    EACH (member, members[cycle]) PUSH(self->order, *member);
    self->starts[cycle + 1] = (int)self->order.count;
  }
}

static int values_in(const distribution *self, int first, int end) {
  return values_in_turn(&self->whole, self->order, self->starts[first], self->starts[end]);
}

// The most cycles from `first` that fit, and at least one that has terms.
static int end_of_part(const distribution *self, int first, int room) {
  enum { MOST_CYCLES_AT_FIRST = 1000 }; // so that a part's search does not go through all the later ones
  int fits = first + 1, beyond = self->cycles + 1;
  while (fits + 1 < beyond && self->starts[fits] == self->starts[first]) fits++;
  while (fits + 1 < beyond) {
    const int middle = DG_MIN((fits + beyond) / 2, 2 * fits - first + MOST_CYCLES_AT_FIRST);
    *(values_in(self, first, middle) <= DG_MAX(room, values_in(self, first, fits)) ? &fits : &beyond) = middle;
  }
  return fits;
}

// A part --------------------------------------------------------------------------------------------------------------

static int result_in_part(distribution *self, int result) {
  if (!self->part_results[result]) {
    PUSH(self->part.results, (recurrence_result){self->whole.results.items[result].type, self->state.items[result]});
    self->part_results[result] = (int)self->part.results.count;
  }
  return self->part_results[result] - 1;
}

static bool is_at_hand(const distribution *self, const term *t) {
  return t->kind == TERM_CONSTANT || (t->kind == TERM_INPUT && tap_of(&self->whole, t)->kind != TAP_RESULT);
}

// The reals of cycles [first, end) that later ones need. Any other term is worked out again.
static term_list passed_on(const distribution *self, int first, int end) {
  table is_needed = {0};
  term_list passed = {0};
  for (int p = 0; p < self->whole.puts.count; p++)
    if (self->put_cycles[p] >= end) *TABLE_SLOT(&is_needed, self->whole.puts.items[p].value) = &is_needed;
  for (int64_t k = self->order.count - 1; k >= self->starts[first]; k--) {
    const term *t = self->order.items[k];
    if (!TABLE_FIND(&is_needed, t) && cycle_of(self, t) < end) continue;
    if (cycle_of(self, t) < end && is_real(t) && !is_at_hand(self, t)) PUSH(passed, t);
    for (int i = 0; (cycle_of(self, t) >= end || !is_real(t)) && i < term_infos[t->kind].arity; i++)
      *TABLE_SLOT(&is_needed, t->operands[i]) = &is_needed;
  }
  return passed;
}

// The terms of cycles up to `end`, over the part's own taps. Those on earlier parts' strands are left out.
static table translate(distribution *self, int first, int end) {
  formula *terms = self->part.terms;
  table image = {0};
  for (int k = 0; k < self->starts[end]; k++) {
    const term *t = self->order.items[k], *operands[3] = {0}, *own = NULL;
    const level_tap *stored = TABLE_FIND(&self->stored, t);
    bool is_known = k >= self->starts[first] || !is_real(t) || is_at_hand(self, t);
    for (int i = 0; i < term_infos[t->kind].arity; i++)
      is_known &= (operands[i] = TABLE_FIND(&image, t->operands[i])) != NULL;
    if (!stored && !is_known) continue;
    terms->location = t->location;
    if (stored || t->kind == TERM_INPUT) {
      level_tap reader = stored ? *stored : *tap_of(&self->whole, t);
      if (reader.kind == TAP_RESULT) reader.result = result_in_part(self, reader.result);
      own = add_tap(&self->part, reader);
    } else {
      own = t->kind == TERM_CONSTANT
                ? (t->is_truth ? term_truth(terms, t->constant != 0) : term_constant(terms, t->constant))
                : term_remake(terms, t, operands);
    }
    *TABLE_SLOT(&image, t) = (void *)own;
  }
  return image;
}

static void build_part(distribution *self, int first, int end) {
  self->part = (recurrence){NEW(formula, 1), self->whole.turns};
  self->part_results = NEW(int, self->state.count);
  const table image = translate(self, first, end);
  for (int p = 0; p < self->whole.puts.count; p++) {
    level_put own = self->whole.puts.items[p];
    if (self->put_cycles[p] < first || self->put_cycles[p] >= end) continue;
    own.result = result_in_part(self, own.result);
    own.value = TABLE_FIND(&image, own.value);
    PUSH(self->part.puts, own);
  }
  const term_list passed = passed_on(self, first, end);
  const level_path by_turn = {0, self->whole.turns > 1};
  const int store = (int)self->part.results.count;
  if (passed.count) PUSH(self->part.results, (recurrence_result){field_type(self->store, (int)passed.count)});
  for (int c = 0; c < passed.count; c++)
    PUSH(self->part.puts, (level_put){store, c, by_turn, TABLE_FIND(&image, passed.items[c])});
  if (!self->part.puts.count) return;

  const builder at = ir_before(self->op);
  const MlirOperation part = build_recurrence(&at, &self->part);
  // A column of each would soon fill a GPU's shared memory.
  set_placement(part, passed.count && target_of(part).gpu ? PLACE_IN_MEMORY : placement_of(self->op));
  for (int r = 0; r < self->state.count; r++)
    if (self->part_results[r])
      set_name(self->state.items[r] = ir_result(part, self->part_results[r] - 1), name_of(ir_result(self->op, r)));
  if (passed.count) set_name(ir_result(part, store), "what the next part needs");
  for (int c = 0; c < passed.count; c++)
    *TABLE_SLOT(&self->stored, passed.items[c]) =
        COPY((level_tap){TAP_INPUT, ir_result(part, store), .component = c, by_turn});
}

// A space with a point for each turn, if the loop touches one.
static site find_store(MlirOperation op, int turns) {
  if (turns == 1) return columns_in(op);
  value_list fields = ir_operands(op);
  for (int r = 0; r < mlirOperationGetNumResults(op); r++) PUSH(fields, ir_result(op, r));
  EACH (field, fields)
    if (level_count(op, site_of(*field)) >= turns && space_of(op, *field)->over->name == columns_in(op).space)
      return site_of(*field);
  return (site){0};
}

static bool writes_every_result(const recurrence *loop) {
  table written = {0};
  EACH (writer, loop->puts) *TABLE_SLOT(&written, writer->result) = &written;
  return (int64_t)written.count == loop->results.count;
}

void split_recurrence(MlirOperation kernel, MlirOperation op, const target *machine) {
  distribution self = {op, read_recurrence(NEW(formula, 1), op)};
  self.store = find_store(op, self.whole.turns);
  order_by_cycles(&self);
  const int cycles = self.cycles, room = room_for_values(machine), needed = values_in(&self, 0, cycles);
  if (needed <= room || !self.store.space || !writes_every_result(&self.whole)) return;
  if (end_of_part(&self, 0, room) == cycles) {
    kernel_note(kernel,
                "the loop at %s holds about %d values at once, but cannot be cut: each level needs them all "
                "of the one before",
                describe_place(op), needed);
    return;
  }
  EACH (result, self.whole.results) PUSH(self.state, result->start);
  int parts = 0;
  for (int first = 0, end = 0; first < cycles; first = end, parts++)
    build_part(&self, first, end = end_of_part(&self, first, room));
  kernel_note(kernel, "the loop at %s is cut into %d: in one it would hold about %d values at once", describe_place(op),
              parts, needed);
  for (int r = 0; r < self.state.count; r++) replace_value(ir_result(op, r), self.state.items[r]);
  ir_erase(op);
}
