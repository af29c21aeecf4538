// This is graph automorphism, by colour refinement. Rows and columns are coloured by the sizes of their entries and the
// colours that those entries meet, once for the matrix and once for its image. While two share a colour, one is
// singled out and each partner is tried for it.
#include "matrices/reflection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  dg_matrix matrix;
  int count;       // of nodes: the rows, and then the columns
  double blur;     // below which entries do not differ
  double *scales;  // [node]: its largest entry
  uint64_t *sizes; // [row][column]: equal where entries are equal but for their signs
  int64_t budget;  // of entries that may yet be looked at
  reflection best;
  int most_moved;
} search;

static uint64_t scrambled(uint64_t x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
  return (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
}

typedef struct {
  double size;
  int64_t index;
} sized_entry;

static int by_size(const void *a, const void *b) {
  const double x = ((const sized_entry *)a)->size, y = ((const sized_entry *)b)->size;
  return (x > y) - (x < y);
}

static uint64_t *classify_sizes(dg_matrix matrix, double blur) {
  const int64_t count = (int64_t)matrix.rows * matrix.columns;
  sized_entry *sorted = NEW(sized_entry, count);
  uint64_t *sizes = NEW(uint64_t, count), class = 0;
  for (int64_t k = 0; k < count; k++) sorted[k] = (sized_entry){fabs(matrix.entries[k]), k};
  qsort(sorted, count, sizeof *sorted, by_size);
  for (int64_t k = 0; k < count; k++) {
    class += k && sorted[k].size - sorted[k - 1].size > blur;
    sizes[sorted[k].index] = scrambled(class);
  }
  return sizes;
}

// A copy of the colours, with two nodes singled out, refined. Dense matrices settle in two rounds.
static uint64_t *refined(search *self, const uint64_t *old, int first, int second) {
  const int rows = self->matrix.rows, columns = self->matrix.columns;
  uint64_t *colours = memcpy(NEW(uint64_t, self->count), old, self->count * sizeof *old);
  if (first >= 0) colours[first] = scrambled(colours[first]), colours[second] = ~scrambled(colours[second]);
  for (int round = 0; round < 2; round++) {
    uint64_t *next = NEW(uint64_t, self->count);
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++) {
        next[i] += scrambled(self->sizes[(int64_t)i * columns + j] + colours[rows + j]);
        next[rows + j] += scrambled(self->sizes[(int64_t)i * columns + j] - colours[i]);
      }
    for (int k = 0; k < self->count; k++) colours[k] = scrambled(colours[k]) + next[k];
  }
  self->budget -= (int64_t)rows * columns + (int64_t)self->count * self->count / 8;
  return colours;
}

// Spreads signs along the entries from one node that has its own.
static void spread_signs(const search *self, const int *image, double *sign, int node) {
  const int rows = self->matrix.rows;
  for (int other = node < rows ? rows : 0; other < (node < rows ? self->count : rows); other++) {
    const int i = DG_MIN(node, other), j = DG_MAX(node, other);
    const double entry = dg_row(self->matrix, i)[j - rows], mirrored = dg_row(self->matrix, image[i])[image[j] - rows];
    if (sign[other] != 0 || fabs(entry) <= 100 * self->blur) continue;
    sign[other] = entry * mirrored > 0 ? sign[node] : -sign[node];
    spread_signs(self, image, sign, other);
  }
}

// A row or column that is far smaller than the rest must not be lost in their rounding.
static double tolerance_at(const search *self, int row, int column) {
  return fmin(self->blur, 1e-12 * fmin(self->scales[row], self->scales[column]));
}

static bool holds(const search *self, const int *image, const double *sign) {
  const int rows = self->matrix.rows;
  for (int k = 0; k < self->count; k++)
    if (image[image[k]] != k || sign[image[k]] != sign[k]) return false;
  for (int i = 0; i < rows; i++)
    for (int j = rows; j < self->count; j++)
      if (fabs(dg_row(self->matrix, image[i])[image[j] - rows] -
               sign[i] * sign[j] * dg_row(self->matrix, i)[j - rows]) > tolerance_at(self, i, j))
        return false;
  return true;
}

static void consider(search *self, int *image) {
  const int rows = self->matrix.rows;
  double *sign = NEW(double, self->count);
  int moved = 0;
  for (int k = 0; k < self->count; k++) {
    moved += image[k] != k;
    if (sign[k] != 0) continue;
    sign[k] = 1;
    spread_signs(self, image, sign, k);
  }
  if (moved <= self->most_moved || !holds(self, image, sign)) return;
  for (int j = rows; j < self->count; j++) image[j] -= rows;
  self->best = (reflection){{image, sign}, {image + rows, sign + rows}};
  self->most_moved = moved;
}

static int_list candidates_for(const search *self, const uint64_t *own, const uint64_t *mirrored, int node) {
  const int rows = self->matrix.rows;
  int_list found = {0};
  for (int k = node < rows ? 0 : rows; k < (node < rows ? rows : self->count); k++)
    if (mirrored[k] == own[node]) PUSH(found, k);
  return found;
}

// Branches on the node that has the most candidates, since it tells the most.
static void explore(search *self, const uint64_t *own, const uint64_t *mirrored) {
  int *image = NEW(int, self->count), open_node = 0;
  int_list open = {0};
  for (int node = 0; node < self->count; node++) {
    const int_list candidates = candidates_for(self, own, mirrored, node);
    if (!candidates.count) return;
    image[node] = candidates.items[0];
    if (candidates.count > open.count) open = candidates, open_node = node;
  }
  if (open.count == 1) consider(self, image);
  for (int64_t k = open.count - 1; open.count > 1 && k >= 0 && self->budget > 0; k--)
    explore(self, refined(self, own, open_node, open.items[k]), refined(self, mirrored, open.items[k], open_node));
}

static double *scales_of(dg_matrix matrix) {
  double *scales = NEW(double, matrix.rows + matrix.columns), *of_column = scales + matrix.rows;
  for (int i = 0; i < matrix.rows; i++)
    for (int j = 0; j < matrix.columns; j++) {
      scales[i] = fmax(scales[i], fabs(dg_row(matrix, i)[j]));
      of_column[j] = fmax(of_column[j], fabs(dg_row(matrix, i)[j]));
    }
  return scales;
}

static reflection search_for_reflection(dg_matrix matrix) {
  enum { MOST_NODES = 2000, MOST_BRANCHES = 100, MOST_EFFORT = 10000000 };
  search self = {matrix, matrix.rows + matrix.columns, 2e-14 * dg_largest_entry(matrix)};
  if (self.count > MOST_NODES) return self.best;
  self.scales = scales_of(matrix);
  self.sizes = classify_sizes(matrix, self.blur);
  self.budget = DG_MIN((int64_t)MOST_BRANCHES * self.count * self.count, MOST_EFFORT);
  const uint64_t *colours = refined(&self, NEW(uint64_t, self.count), -1, -1);
  explore(&self, colours, colours);
  return self.best;
}

// Many passes ask about one matrix.
reflection find_reflection(dg_matrix matrix) {
  void **found = slot_for_matrix(memo_table("reflections"), matrix);
  if (!*found) *found = COPY(search_for_reflection(matrix));
  return *(const reflection *)*found;
}

static bool is_mirrored_closely(dg_matrix matrix, reflection mirror, int i, int j) {
  const double own = dg_row(matrix, i)[j], image = dg_row(matrix, mirror.rows.image[i])[mirror.columns.image[j]];
  return fabs(own - mirror.rows.sign[i] * mirror.columns.sign[j] * image) <= 2e-14 * fmax(fabs(own), fabs(image));
}

// Of four entries that mirror each other, the first decides for all.
static double balanced_entry(dg_matrix matrix, reflection mirror, int most_imbalance, int i, int j) {
  const int other = mirror.columns.image[j], first = DG_MIN(i, mirror.rows.image[i]);
  if (!is_mirrored_closely(matrix, mirror, i, j) || !is_mirrored_closely(matrix, mirror, i, other)) return 0;
  const double size = fabs(dg_row(matrix, first)[first == i ? j : other]),
               partner = fabs(dg_row(matrix, first)[first == i ? other : j]), own = dg_row(matrix, i)[j];
  return size > most_imbalance * partner ? copysign(partner, own) : own;
}

dg_matrix balanced_part(dg_matrix matrix, reflection mirror, int most_imbalance) {
  const dg_matrix part = dg_zeros(&compiler_arena, matrix.rows, matrix.columns);
  for (int i = 0; i < matrix.rows; i++)
    for (int j = 0; j < matrix.columns; j++) dg_row(part, i)[j] = balanced_entry(matrix, mirror, most_imbalance, i, j);
  return part;
}

void **slot_for_matrix(table *in, dg_matrix matrix) {
  const size_t count = (size_t)matrix.rows * matrix.columns;
  double *key = memcpy(NEW(double, count + 1), matrix.entries, count * sizeof *key);
  key[count] = matrix.rows;
  return table_slot(in, key, (count + 1) * sizeof *key);
}
