#include "values/tensor.h"

#include <assert.h>
#include <string.h>

void spend(workspace *work, int64_t steps) {
  work->steps += steps;
  if (work->formula.term_count > MAX_TERMS)
    fail_for_good(here(work), "the program is too large: unrolled, it has more than %d constants and operations",
                  MAX_TERMS);
  if (work->steps > MAX_STEPS)
    fail_for_good(here(work), "the program is too large: unrolling its loops, calls and tensors takes over %d steps",
                  MAX_STEPS);
}

int size_of(shape of) {
  int size = 1;
  for (int axis = 0; axis < of.rank; axis++) size *= of.extents[axis];
  return size;
}

bool same_shape(shape a, shape b) {
  return a.rank == b.rank && memcmp(a.extents, b.extents, a.rank * sizeof a.extents[0]) == 0;
}

shape axes_of(shape of, int first, int end) {
  shape part = {0};
  for (int axis = first; axis < end; axis++) part.extents[part.rank++] = of.extents[axis];
  return part;
}

const char *shape_spelling(shape of) {
  text out = {0};
  for (int axis = 0; axis < of.rank; axis++) text_print(&out, "%s%d", axis ? ", " : "", of.extents[axis]);
  return format("[%s]", text_string(&out));
}

shape add_axis(const workspace *work, shape to, int64_t extent) {
  if (to.rank == MAX_RANK) fail(here(work), "a tensor has at most %d axes", MAX_RANK);
  // An empty axis counts as one, so that any choice of a valid shape's axes is valid too.
  double size = DG_MAX(extent, 1);
  for (int axis = 0; axis < to.rank; axis++) size *= DG_MAX(to.extents[axis], 1);
  if (size > MAX_ENTRIES) fail(here(work), "this tensor would have more than the limit of %d entries", MAX_ENTRIES);
  to.extents[to.rank++] = extent;
  return to;
}

shape join_shapes(const workspace *work, shape slow, shape fast) {
  for (int axis = 0; axis < fast.rank; axis++) slow = add_axis(work, slow, fast.extents[axis]);
  return slow;
}

tensor new_tensor(workspace *work, shape of, place at) {
  spend(work, size_of(of) + 1);
  return (tensor){of, at, false, NEW(const term *, size_of(of))};
}

tensor scalar_tensor(workspace *work, const term *entry, place at) {
  tensor scalar = new_tensor(work, SCALAR, at);
  scalar.is_truth = entry->is_truth;
  scalar.terms[0] = entry;
  return scalar;
}

tensor number_tensor(workspace *work, double number) {
  return scalar_tensor(work, term_constant(&work->formula, number), UNIFORM);
}

tensor constant_tensor(workspace *work, shape of, const double *entries) {
  const tensor result = new_tensor(work, of, UNIFORM);
  for (int i = 0; i < size_of(of); i++) result.terms[i] = term_constant(&work->formula, entries[i]);
  return result;
}

tensor filled_tensor(workspace *work, shape of, tensor scalar) {
  tensor result = new_tensor(work, of, scalar.place);
  result.is_truth = scalar.is_truth;
  for (int i = 0; i < size_of(of); i++) result.terms[i] = scalar.terms[0];
  return result;
}

tensor fill_if_number(workspace *work, shape of, tensor value) {
  return !value.shape.rank && is_uniform(value.place) ? filled_tensor(work, of, value) : value;
}

tensor copy_tensor(workspace *work, tensor original) {
  tensor copy = original;
  copy.terms = new_tensor(work, original.shape, original.place).terms;
  memcpy(copy.terms, original.terms, size_of(original.shape) * sizeof *copy.terms);
  return copy;
}

bool is_known(tensor value) {
  for (int i = 0; i < size_of(value.shape); i++)
    if (value.terms[i]->kind != TERM_CONSTANT) return false;
  return is_uniform(value.place);
}

dg_matrix known_matrix(tensor value) {
  const dg_matrix matrix = dg_zeros(&compiler_arena, value.shape.extents[0], value.shape.extents[1]);
  for (int i = 0; i < size_of(value.shape); i++) matrix.entries[i] = value.terms[i]->constant;
  return matrix;
}

const char *describe_tensor(tensor value) {
  const char *what = value.is_truth ? "condition" : "scalar";
  if (value.shape.rank)
    what = format("%s tensor%s", shape_spelling(value.shape), value.is_truth ? " of conditions" : "");
  return is_uniform(value.place) ? format("a %s", what) : format("a %s on %s", what, place_spelling(value.place));
}

tensor row_of(tensor value, int row) {
  value.shape = axes_of(value.shape, 1, value.shape.rank);
  value.terms += row * size_of(value.shape);
  return value;
}

tensor stack_rows(workspace *work, tensor_list rows) {
  const tensor first = rows.count ? rows.items[0] : (tensor){0};
  tensor result = new_tensor(work, join_shapes(work, add_axis(work, SCALAR, rows.count), first.shape), UNIFORM);
  result.is_truth = first.is_truth;
  const int size = size_of(first.shape);
  for (int i = 0; i < rows.count; i++) {
    const tensor row = rows.items[i];
    if (!same_shape(row.shape, first.shape) || row.is_truth != first.is_truth)
      fail(here(work), "the rows of a tensor must be alike, but row 0 is %s and row %d is %s%s", describe_tensor(first),
           i, describe_tensor(row), row.shape.rank == first.shape.rank ? "" : "; '...x' splices the rows of x");
    result.place = common_place(result.place, row.place, here(work));
    memcpy(&result.terms[i * size], row.terms, size * sizeof *row.terms);
  }
  return result;
}

selection select_entries(workspace *work, shape from, const stride *strides, int count) {
  assert(from.rank >= 0 && from.rank <= MAX_RANK);
  stride along[MAX_RANK] = {0};
  selection chosen = {0};
  for (int axis = 0; axis < from.rank; axis++) {
    along[axis] = axis < count ? strides[axis] : (stride){0, 1, from.extents[axis], true};
    if (along[axis].keeps_axis) chosen.shape = add_axis(work, chosen.shape, along[axis].count);
  }
  spend(work, size_of(chosen.shape) + 1);
  chosen.offsets = NEW(int, size_of(chosen.shape));
  for (int i = 0; i < size_of(chosen.shape); i++) {
    // Takes `i` apart into an index for each axis, the fastest first.
    for (int axis = from.rank - 1, rest = i, spacing = 1; axis >= 0; axis--) {
      chosen.offsets[i] += (along[axis].start + rest % along[axis].count * along[axis].step) * spacing;
      rest /= along[axis].count;
      spacing *= from.extents[axis];
    }
  }
  return chosen;
}

tensor gather(workspace *work, tensor from, selection chosen) {
  tensor result = new_tensor(work, chosen.shape, from.place);
  result.is_truth = from.is_truth;
  for (int i = 0; i < size_of(chosen.shape); i++) result.terms[i] = from.terms[chosen.offsets[i]];
  return result;
}

void require_reals(tensor value, const char *what, MlirLocation at) {
  if (value.is_truth)
    fail(at, "'%s' needs numbers, not %s; 'if c { 1 } else { 0 }' turns a condition into a number", what,
         describe_tensor(value));
}

void require_truths(tensor value, const char *what, MlirLocation at) {
  if (!value.is_truth && size_of(value.shape))
    fail(at, "'%s' needs a condition, not %s; compare it, as in 'x != 0'", what, describe_tensor(value));
}
