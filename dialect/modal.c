#include "modal.h"

#include <stdlib.h>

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
    int superlinear = 0;
    for (int axis = 0, rest = index; axis < basis.dim; axis++, rest /= basis.order + 1) {
      mode.along[axis] = rest % (basis.order + 1);
      superlinear += mode.along[axis] > 1 ? mode.along[axis] : 0;
    }
    if (basis.is_tensor || superlinear <= basis.order) modes.items[modes.count++] = mode;
  }
  qsort(modes.items, modes.count, sizeof *modes.items, compare_modes);
  return modes;
}

int tensor_index(modal_basis basis, exponents mode) {
  int index = 0;
  for (int axis = basis.dim - 1; axis >= 0; axis--) index = index * (basis.order + 1) + mode.along[axis];
  return index;
}
