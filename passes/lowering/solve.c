#include "lowering/solve.h"

#include "analysis/unknowns.h"
#include "sparse.h"

// Groups --------------------------------------------------------------------------------------------------------------

// One table holds, group after group: its size, its unknowns, and the entry at each place of its matrix, or -1.
// It starts with where each group does.
static int_list tabulate_groups(const sparse_matrix *matrix, grouping found) {
  int_list words = {0};
  int *place_in_group = NEW(int, sparse_row_count(matrix));
  EACH (group, found.groups) PUSH(words, 0);
  for (int g = 0; g < found.groups.count; g++) {
    const int_list group = found.groups.items[g];
    words.items[g] = (int)words.count;
    PUSH(words, (int)group.count);
    for (int i = 0; i < group.count; i++) {
      PUSH(words, group.items[i]);
      place_in_group[group.items[i]] = i;
    }
    EACH (row, group) {
      for (int j = 0; j < group.count; j++) PUSH(words, -1);
      for (int k = matrix->starts.items[*row]; k < matrix->starts.items[*row + 1]; k++)
        words.items[words.count - group.count + place_in_group[matrix->columns.items[k]]] = matrix->entries.items[k];
    }
  }
  return words;
}

// Elimination ---------------------------------------------------------------------------------------------------------

// The work space holds a group's matrix, with the right-hand side as one more column.
typedef struct {
  emitter *e;
  solve_buffers at;
  int row_length;
  MlirValue size, unknowns, entries; // of the group; the last two are places in the table
} solver;

static MlirValue point_of(emitter *e, item_values values, MlirValue point) {
  return emit_advance(e, values.first, point, values.point_stride);
}

static MlirValue work_at(const solver *self, MlirValue row, MlirValue column) {
  return point_of(self->e, self->at.work, emit_add(self->e, emit_scaled(self->e, row, self->row_length), column));
}

static MlirValue load(emitter *e, MlirValue address) { return emit_load_vector(e, address, 0); }

static MlirValue word_at(emitter *e, MlirValue words, MlirValue index) {
  return emit_load_int32(e, emit_advance(e, words, index, sizeof(int32_t)), 0);
}

static MlirValue after(emitter *e, MlirValue index) { return emit_add(e, index, emit_integer(e, 1)); }

static MlirValue begin_range(emitter *e, MlirValue first, MlirValue end, value_list carried) {
  const MlirValue index = begin_strided_loop(e, first, end, emit_integer(e, 1), carried);
  limit_unrolling(e, 1);
  return index;
}

static void gather_system(const solver *self) {
  emitter *e = self->e;
  const MlirValue zero = emit_integer(e, 0), row = begin_range(e, zero, self->size, NOTHING);
  const MlirValue column = begin_range(e, zero, self->size, NOTHING);
  const MlirValue entry =
      word_at(e, self->entries, emit_add(e, emit_on_integers(e, "arith.muli", row, self->size), column));
  const MlirValue is_absent = emit_compare(e, IS_LESS, entry, zero);
  const MlirValue value = load(e, point_of(e, self->at.entries, emit_choice(e, is_absent, zero, entry)));
  emit_store(e, emit_choice(e, is_absent, emit_constant(e, 0), value), work_at(self, row, column), 0);
  end_void_region(e);
  emit_store(e, load(e, point_of(e, self->at.input, word_at(e, self->unknowns, row))), work_at(self, row, self->size),
             0);
  end_void_region(e);
}

static MlirValue emit_test(emitter *e, term_kind kind, MlirValue a, MlirValue b) {
  return emit_term(e, &(term){kind, .is_truth = true}, (MlirValue[]){a, b});
}

static MlirValue minus_product(emitter *e, MlirValue from, MlirValue a, MlirValue b) {
  return emit_binary(e, TERM_SUB, from, emit_binary(e, TERM_MUL, a, b));
}

static void eliminate_pair(const solver *self, MlirValue top, MlirValue row) {
  emitter *e = self->e;
  const MlirValue above = load(e, work_at(self, top, top)), below = load(e, work_at(self, row, top));
  const MlirValue swaps =
      emit_test(e, TERM_LESS, emit_term(e, &(term){TERM_ABS}, &above), emit_term(e, &(term){TERM_ABS}, &below));
  const MlirValue pivot = emit_choice(e, swaps, below, above), other = emit_choice(e, swaps, above, below);
  // Both may be zero, and 0 / 0 would trap.
  const MlirValue is_done = emit_test(e, TERM_EQUAL, other, emit_constant(e, 0));
  const MlirValue ratio = emit_binary(e, TERM_DIV, other, emit_choice(e, is_done, emit_constant(e, 1), pivot));
  const MlirValue column = begin_range(e, top, after(e, self->size), NOTHING);
  const MlirValue upper = work_at(self, top, column), lower = work_at(self, row, column);
  const MlirValue a = load(e, upper), b = load(e, lower), kept = emit_choice(e, swaps, b, a);
  emit_store(e, kept, upper, 0);
  emit_store(e, minus_product(e, emit_choice(e, swaps, a, b), ratio, kept), lower, 0);
  end_void_region(e);
}

static void eliminate(const solver *self) {
  emitter *e = self->e;
  const MlirValue top = begin_range(e, emit_integer(e, 0), self->size, NOTHING);
  eliminate_pair(self, top, begin_range(e, after(e, top), self->size, NOTHING));
  end_void_region(e);
  end_void_region(e);
}

static void substitute_back(const solver *self) {
  emitter *e = self->e;
  const MlirValue done = begin_range(e, emit_integer(e, 0), self->size, NOTHING);
  const MlirValue row = emit_on_integers(e, "arith.subi", self->size, after(e, done)),
                  own = work_at(self, row, self->size), given = load(e, own);
  const MlirValue column = begin_range(e, after(e, row), self->size, VALUES(given));
  const MlirValue rest = minus_product(e, carried_values(e).items[0], load(e, work_at(self, row, column)),
                                       load(e, work_at(self, column, self->size)));
  const MlirValue left = end_region(e, VALUES(rest)).items[0];
  const MlirValue value = emit_binary(e, TERM_DIV, left, load(e, work_at(self, row, row)));
  emit_store(e, value, own, 0);
  emit_store(e, value, point_of(e, self->at.result, word_at(e, self->unknowns, row)), 0);
  end_void_region(e);
}

static void enter_component(emitter *e, item_values *values, MlirValue field, MlirValue component) {
  if (components_of(field) > 1) values->first = emit_advance(e, values->first, component, values->component_stride);
}

void emit_solution(emitter *e, MlirOperation solve, solve_buffers buffers) {
  const sparse_matrix matrix = sparse_matrix_of(solve);
  const grouping found = find_groups(&matrix);
  const int_list words = tabulate_groups(&matrix, found);
  solver self = {e, buffers, found.largest + 1};
  const MlirValue component = begin_fixed_loop(e, components_of(ir_result(solve, 0)));
  enter_component(e, &self.at.input, ir_operand(solve, 0), component);
  enter_component(e, &self.at.entries, entries_of(solve), component);
  enter_component(e, &self.at.result, ir_result(solve, 0), component);

  const MlirValue table = emit_int32_table(e, words.items, words.count);
  const MlirValue start = word_at(e, table, begin_fixed_loop(e, found.groups.count));
  self.size = word_at(e, table, start);
  self.unknowns = emit_advance(e, table, after(e, start), sizeof(int32_t));
  self.entries = emit_advance(e, self.unknowns, self.size, sizeof(int32_t));
  gather_system(&self);
  eliminate(&self);
  substitute_back(&self);
  end_void_region(e);
  end_void_region(e);
}
