#include "modal.h"

#include <stdlib.h>

#include "support/text.h"

modal_basis extended_basis(modal_basis basis, basis_part part) {
  basis.dim += part.dim, basis.order = DG_MAX(basis.order, part.order);
  basis.parts[basis.part_count++] = part;
  return basis;
}

const char *basis_spelling(modal_basis basis) {
  text out = {0};
  for (const basis_part *part = basis.parts; part < basis.parts + basis.part_count; part++)
    text_print(&out, "%s%s(%d, %d)", out.length ? " * " : "", part->is_tensor ? "tensor" : "serendipity", part->dim,
               part->order);
  return text_string(&out);
}

bool has_mode(modal_basis basis, exponents mode) {
  const uint8_t *along = mode.along;
  for (const basis_part *part = basis.parts; part < basis.parts + basis.part_count; along += part++->dim)
    for (int axis = 0, superlinear = 0; axis < part->dim; axis++) {
      superlinear += along[axis] > 1 ? along[axis] : 0;
      if ((part->is_tensor ? along[axis] : superlinear) > part->order) return false;
    }
  return true;
}

// The order of modes_of as one number. An exponent is at most 3, and so takes two bits.
static int sorting_key(const exponents *mode) {
  int degree = 0, largest = 0, digits = 0;
  for (int axis = MOST_MODAL_AXES - 1; axis >= 0; axis--) {
    degree += mode->along[axis];
    largest = DG_MAX(largest, mode->along[axis]);
    digits = digits << 2 | mode->along[axis];
  }
  return (degree << 2 | largest) << 2 * MOST_MODAL_AXES | digits;
}

static int compare_modes(const void *a, const void *b) { return sorting_key(a) - sorting_key(b); }

mode_list modes_of(modal_basis basis) {
  int count = 1;
  for (int axis = 0; axis < basis.dim; axis++) count *= basis.order + 1;
  mode_list modes = {NEW(exponents, count), 0, count};
  for (int index = 0; index < count; index++) {
    exponents mode = {0};
    for (int axis = 0, rest = index; axis < basis.dim; axis++, rest /= basis.order + 1)
      mode.along[axis] = rest % (basis.order + 1);
    if (has_mode(basis, mode)) modes.items[modes.count++] = mode;
  }
  qsort(modes.items, modes.count, sizeof *modes.items, compare_modes);
  return modes;
}

mode_list modes_on_face(modal_basis basis, int axis) {
  mode_list modes = {0};
  EACH (mode, modes_of(basis))
    if (!mode->along[axis]) PUSH(modes, *mode);
  return modes;
}

int tensor_index(modal_basis basis, exponents mode) {
  int index = 0;
  for (int axis = basis.dim - 1; axis >= 0; axis--) index = index * (basis.order + 1) + mode.along[axis];
  return index;
}
