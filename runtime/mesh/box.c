// dg_mesh_box: a grid of cells, each cut the same way, so that the pieces conform between cells and across periods.
#include <inttypes.h>

#include "mesh/draft.h"

enum { CENTER = 8 }; // after the corners of a cell, which are numbered as a hex's

// clang-format off
static const struct {
  int count, corners[6][DG_MAX_VERTICES];
} pieces[DG_SHAPE_COUNT] = {
  [DG_LINE] = {1, {{0, 1}}},
  [DG_TRI] = {2, {{0, 1, 2}, {0, 2, 3}}},
  [DG_QUAD] = {1, {{0, 1, 2, 3}}},
  [DG_TET] = {6, {{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}}}, // Kuhn's
  [DG_HEX] = {1, {{0, 1, 2, 3, 4, 5, 6, 7}}},
  [DG_PRISM] = {2, {{0, 1, 2, 4, 5, 6}, {0, 2, 3, 4, 6, 7}}},
  [DG_PYRAMID] = {6, {{0, 3, 7, 4, CENTER}, {1, 5, 6, 2, CENTER}, {0, 4, 5, 1, CENTER},
                      {3, 2, 6, 7, CENTER}, {0, 1, 2, 3, CENTER}, {4, 7, 6, 5, CENTER}}},
};
// clang-format on

// Side 2 * axis + end of the box is that group, and the entity one higher.
static const char *const side_names[] = {"x_low", "x_high", "y_low", "y_high", "z_low", "z_high"};

typedef struct {
  const dg_box *box;
  int64_t cells[3], nodes[3]; // along each axis, and 1 beyond the dimension
} grid;

static int64_t total(const int64_t counts[3]) { return counts[0] * counts[1] * counts[2]; }

static void split_index(int64_t index, const int64_t counts[3], int64_t place[3]) {
  for (int d = 0; d < 3; index /= counts[d++]) place[d] = index % counts[d];
}

static int end_of_corner(int corner, int axis) { return dg_shapes[DG_HEX].vertices[corner][axis] > 0; }

static grid checked_grid(const dg_box *box) {
  if (!box) dg_raise(DG_ERROR_ARGUMENT, "dg_mesh_box: the box is NULL");
  if (box->shape < DG_LINE || box->shape > DG_PYRAMID)
    dg_raise(DG_ERROR_ARGUMENT, "dg_mesh_box: the shape is %d, which is none of DG_LINE to DG_PYRAMID", box->shape);
  grid made = {box, {1, 1, 1}, {1, 1, 1}};
  double cell_count = 1;
  for (int d = 0; d < 3 && d < dg_shapes[box->shape].dim; d++) {
    if (box->cells[d] < 1)
      dg_raise(DG_ERROR_ARGUMENT, "dg_mesh_box: cells[%d] is %" PRId64 ", but must be at least 1", d, box->cells[d]);
    if (!(box->low[d] < box->high[d]) || !isfinite(box->high[d] - box->low[d]))
      dg_raise(DG_ERROR_ARGUMENT, "dg_mesh_box: low[%d] is %g and high[%d] is %g, but they must be finite and rise", d,
               box->low[d], d, box->high[d]);
    cell_count *= (double)box->cells[d];
    if (cell_count > 1e15) dg_raise(DG_ERROR_MEMORY, "dg_mesh_box: %g cells or more do not fit in memory", cell_count);
    made.cells[d] = box->cells[d];
    made.nodes[d] = box->cells[d] + 1;
  }
  return made;
}

// A node at each point of a lattice, `offset` cells past its index.
static void add_nodes(dg_draft *draft, const grid *g, const int64_t counts[3], double offset) {
  for (int64_t n = 0; n < total(counts); n++) {
    int64_t place[3];
    split_index(n, counts, place);
    dg_position node = {0};
    for (int d = 0; d < 3 && d < draft->dim; d++) {
      const double low = g->box->low[d], high = g->box->high[d];
      node.x[d] =
          place[d] == g->cells[d] ? high : low + (high - low) * (((double)place[d] + offset) / (double)g->cells[d]);
    }
    DG_PUSH(&draft->scratch, draft->nodes, node);
  }
}

// For the faces of the newest element, which has those `corners` of its cell, that lie in one side of the cell.
static void add_facets(dg_draft *draft, const int *corners, int side) {
  const int64_t element = draft->elements.count - 1;
  const dg_shape_info *info = &dg_shapes[draft->elements.items[element].shape];
  for (int f = 0; f < info->face_count; f++) {
    bool is_in_side = true;
    for (int v = 0; v < dg_shapes[info->faces[f].shape].vertex_count; v++) {
      const int corner = corners[info->faces[f].vertices[v]];
      is_in_side &= corner != CENTER && end_of_corner(corner, side / 2) == side % 2;
    }
    if (!is_in_side) continue;
    dg_facet facet = {.shape = info->faces[f].shape, .group = side, .entity = side + 1};
    dg_side_vertices(draft, (dg_draft_side){element, f}, facet.vertices);
    DG_PUSH(&draft->scratch, draft->facets, facet);
  }
}

static void add_cell(dg_draft *draft, const grid *g, int64_t cell) {
  const dg_shape shape = g->box->shape;
  int64_t place[3], corner_nodes[CENTER + 1] = {[CENTER] = total(g->nodes) + cell};
  split_index(cell, g->cells, place);
  for (int corner = 0; corner < CENTER; corner++)
    for (int d = 2; d >= 0; d--)
      corner_nodes[corner] = corner_nodes[corner] * g->nodes[d] + place[d] + end_of_corner(corner, d);

  for (int p = 0; p < pieces[shape].count; p++) {
    const int *corners = pieces[shape].corners[p];
    int64_t *nodes = dg_add_element(draft, draft->elements.count + 1, shape, 1);
    for (int v = 0; v < dg_shapes[shape].vertex_count; v++) nodes[v] = corner_nodes[corners[v]];
    for (int d = 0; d < 3 && d < draft->dim; d++) {
      if (place[d] == 0) add_facets(draft, corners, 2 * d);
      if (place[d] == g->cells[d] - 1) add_facets(draft, corners, 2 * d + 1);
    }
  }
}

static void fill_from_box(dg_draft *draft, const void *input) {
  const grid g = checked_grid(input);
  const dg_shape shape = g.box->shape;
  const int64_t cell_count = total(g.cells), element_count = cell_count * pieces[shape].count;
  draft->source = "the box mesh";
  draft->dim = dg_shapes[shape].dim;
  DG_RESERVE(&draft->scratch, draft->nodes, total(g.nodes) + (shape == DG_PYRAMID ? cell_count : 0));
  DG_RESERVE(&draft->scratch, draft->elements, element_count);
  DG_RESERVE(&draft->scratch, draft->connectivity, element_count * dg_shapes[shape].vertex_count);

  add_nodes(draft, &g, g.nodes, 0);
  if (shape == DG_PYRAMID) add_nodes(draft, &g, g.cells, 0.5);
  for (int64_t cell = 0; cell < cell_count; cell++) add_cell(draft, &g, cell);
  for (int side = 0; side < DG_COUNT(side_names); side++) dg_draft_group_named(draft, side_names[side]);
  for (int d = 0; d < draft->dim; d++)
    if (g.box->periodic[d])
      DG_PUSH(&draft->scratch, draft->links, {.name = "the box", .entities = {2 * d + 1, 2 * d + 2}});
}

dg_status dg_mesh_box(const dg_box *box, dg_mesh **mesh) { return dg_build_mesh(fill_from_box, box, mesh); }
