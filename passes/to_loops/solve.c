// dg.solve, an item at a time.
//
// The unknowns fall into groups that do not touch each other, and each group is a small dense system. It is eliminated
// with pairwise pivoting: of two rows, the one with the larger entry in the column removes it from the other. That
// takes only selects, so lanes never part ways, and the matrix need not be definite.
#include "analysis/unknowns.h"
#include "sparse.h"
#include "to_loops/writer.h"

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

// The work space holds a group's matrix, with the right-hand side as one more column. It has them as components, so
// that on a GPU the same place of neighbouring items is in neighbouring banks.
typedef struct {
  emitter *e;
  real_ref input, holder, result;
  MlirValue work, table;
  int row_length;
  MlirValue size, unknowns, entries; // of the group; the last two are places in the table
} solver;

static real_ref point_of(real_ref values, MlirValue point) {
  return (real_ref){values.field, {point}, values.component};
}

static real_ref work_at(const solver *self, MlirValue row, MlirValue column) {
  return (real_ref){self->work,
                    .component = plus_scaled(self->e, (subscript){column}, (subscript){row}, self->row_length)};
}

static MlirValue load(emitter *e, real_ref from) { return build_load(&e->at, from); }
static void store(emitter *e, MlirValue value, real_ref to) { build_store(&e->at, value, to, false); }

static MlirValue word_at(const solver *self, MlirValue first, MlirValue index) {
  return build_entry(&self->e->at, self->table, emit_add(self->e, first, index), 0);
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
      word_at(self, self->entries, emit_add(e, emit_on_integers(e, "arith.muli", row, self->size), column));
  const MlirValue is_absent = emit_compare(e, IS_LESS, entry, zero);
  const MlirValue value = load(e, point_of(self->holder, emit_choice(e, is_absent, zero, entry)));
  store(e, emit_choice(e, is_absent, emit_constant(e, 0), value), work_at(self, row, column));
  end_void_region(e);
  store(e, load(e, point_of(self->input, word_at(self, self->unknowns, row))), work_at(self, row, self->size));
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
  const real_ref upper = work_at(self, top, column), lower = work_at(self, row, column);
  const MlirValue a = load(e, upper), b = load(e, lower), kept = emit_choice(e, swaps, b, a);
  store(e, kept, upper);
  store(e, minus_product(e, emit_choice(e, swaps, a, b), ratio, kept), lower);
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
  const MlirValue row = emit_on_integers(e, "arith.subi", self->size, after(e, done));
  const real_ref own = work_at(self, row, self->size);
  const MlirValue given = load(e, own);
  const MlirValue column = begin_range(e, after(e, row), self->size, VALUES(given));
  const MlirValue rest = minus_product(e, carried_values(e).items[0], load(e, work_at(self, row, column)),
                                       load(e, work_at(self, column, self->size)));
  const MlirValue left = end_region(e, VALUES(rest)).items[0];
  const MlirValue value = emit_binary(e, TERM_DIV, left, load(e, work_at(self, row, row)));
  store(e, value, own);
  store(e, value, point_of(self->result, word_at(self, self->unknowns, row)));
  end_void_region(e);
}

static real_ref component_of(const writer *w, MlirValue value, MlirValue component) {
  return (real_ref){field_for(w, value), .component.variable = components_of(value) > 1 ? component : (MlirValue){0}};
}

void write_solve(writer *w, MlirOperation solve) {
  emitter *e = w->e;
  const sparse_matrix matrix = sparse_matrix_of(solve);
  const grouping found = find_groups(&matrix);
  const int_list words = tabulate_groups(&matrix, found);
  begin_forall(e, (forall_range){1});
  const MlirValue component = begin_fixed_loop(e, components_of(ir_result(solve, 0)));
  solver self = {e,
                 component_of(w, ir_operand(solve, 0), component),
                 component_of(w, entries_of(solve), component),
                 component_of(w, ir_result(solve, 0), component),
                 emit_work_buffer(w, 1, solve_work_points(solve)),
                 build_index_table(&e->at, words.items, words.count),
                 found.largest + 1};
  const MlirValue group = begin_fixed_loop(e, found.groups.count), start = build_entry(&e->at, self.table, group, 0);
  self.size = build_entry(&e->at, self.table, start, 0);
  self.unknowns = after(e, start);
  self.entries = emit_add(e, self.unknowns, self.size);
  gather_system(&self);
  eliminate(&self);
  substitute_back(&self);
  end_void_region(e);
  end_void_region(e);
  end_forall(e);
}
