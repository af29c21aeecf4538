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

// The cells, or the nodes, from `first` on. Counts are 1 beyond the dimension.
typedef struct {
  int64_t first[3], counts[3], whole[3];
} brick;

typedef struct {
  const dg_box *box;
  brick cells, nodes;
  int64_t *node_numbers; // NULL if the brick is the whole box
} grid;

static int64_t total(const int64_t counts[3]) { return counts[0] * counts[1] * counts[2]; }

// Returns the index in the whole box.
static int64_t locate(const brick *in, int64_t index, int64_t place[3]) {
  for (int d = 0; d < 3; index /= in->counts[d++]) place[d] = in->first[d] + index % in->counts[d];
  return place[0] + in->whole[0] * (place[1] + in->whole[1] * place[2]);
}

static int end_of_corner(int corner, int axis) { return dg_shapes[DG_HEX].vertices[corner][axis] > 0; }

static brick checked_cells(const char *caller, const dg_box *box) {
  if (!box) dg_raise(DG_ERROR_ARGUMENT, "%s: the box is NULL", caller);
  if (box->shape < DG_LINE || box->shape > DG_PYRAMID)
    dg_raise(DG_ERROR_ARGUMENT, "%s: the shape is %d, which is none of DG_LINE to DG_PYRAMID", caller, box->shape);
  brick cells = {.counts = {1, 1, 1}, .whole = {1, 1, 1}};
  double cell_count = 1;
  for (int d = 0; d < 3 && d < dg_shapes[box->shape].dim; d++) {
    if (box->cells[d] < 1)
      dg_raise(DG_ERROR_ARGUMENT, "%s: cells[%d] is %" PRId64 ", but must be at least 1", caller, d, box->cells[d]);
    if (!(box->low[d] < box->high[d]) || !isfinite(box->high[d] - box->low[d]))
      dg_raise(DG_ERROR_ARGUMENT, "%s: low[%d] is %g and high[%d] is %g, but they must be finite and rise", caller, d,
               box->low[d], d, box->high[d]);
    cell_count *= (double)box->cells[d];
    if (cell_count > 1e15) dg_raise(DG_ERROR_MEMORY, "%s: %g cells or more do not fit in memory", caller, cell_count);
    cells.counts[d] = cells.whole[d] = box->cells[d];
  }
  return cells;
}

// By repeated bisection of the longest axis. Of equal ones it cuts the slowest, which keeps rows of cells whole.
static brick share_of(brick cells, int part, int parts) {
  while (parts > 1) {
    int axis = 2;
    for (int d = 1; d >= 0; d--)
      if (cells.counts[d] > cells.counts[axis]) axis = d;
    const int lower_parts = parts / 2;
    const int64_t lower = llround((double)cells.counts[axis] * lower_parts / parts);
    if (part < lower_parts) {
      cells.counts[axis] = lower, parts = lower_parts;
    } else {
      cells.first[axis] += lower, cells.counts[axis] -= lower;
      part -= lower_parts, parts -= lower_parts;
    }
  }
  return cells;
}

// A node at each point of a lattice, `offset` cells past its index.
static void add_nodes(dg_draft *draft, const grid *g, const brick *lattice, double offset, int64_t first_number) {
  for (int64_t n = 0; n < total(lattice->counts); n++) {
    int64_t place[3];
    const int64_t number = first_number + locate(lattice, n, place);
    if (g->node_numbers) g->node_numbers[draft->nodes.count] = number;
    dg_position node = {0};
    for (int d = 0; d < 3 && d < draft->dim; d++) {
      const double low = g->box->low[d], high = g->box->high[d];
      const int64_t cells = g->cells.whole[d];
      node.x[d] = place[d] == cells ? high : low + (high - low) * (((double)place[d] + offset) / (double)cells);
    }
    DG_PUSH(&draft->scratch, draft->nodes, node);
  }
}

// For the faces of the newest element, which has those `corners` of its cell, that lie in one side of the cell.
static void add_facets(dg_draft *draft, const dg_box *box, const int *corners, int side) {
  const int group = box->periodic[side / 2] ? DG_NO_GROUP : side;
  const int64_t element = draft->elements.count - 1;
  const dg_shape_info *info = &dg_shapes[draft->elements.items[element].shape];
  for (int f = 0; f < info->face_count; f++) {
    bool is_in_side = true;
    for (int v = 0; v < dg_shapes[info->faces[f].shape].vertex_count; v++) {
      const int corner = corners[info->faces[f].vertices[v]];
      is_in_side &= corner != CENTER && end_of_corner(corner, side / 2) == side % 2;
    }
    if (!is_in_side) continue;
    dg_facet facet = {.shape = info->faces[f].shape, .group = group, .entity = side + 1};
    dg_side_vertices(draft, (dg_draft_side){element, f}, facet.vertices);
    DG_PUSH(&draft->scratch, draft->facets, facet);
  }
}

static void add_cell(dg_draft *draft, const grid *g, int64_t cell) {
  const dg_shape shape = g->box->shape;
  int64_t place[3], corner_nodes[CENTER + 1] = {[CENTER] = total(g->nodes.counts) + cell};
  const int64_t first_tag = locate(&g->cells, cell, place) * pieces[shape].count + 1;
  for (int corner = 0; corner < CENTER; corner++)
    for (int d = 2; d >= 0; d--)
      corner_nodes[corner] =
          corner_nodes[corner] * g->nodes.counts[d] + place[d] - g->nodes.first[d] + end_of_corner(corner, d);

  for (int p = 0; p < pieces[shape].count; p++) {
    const int *corners = pieces[shape].corners[p];
    int64_t *nodes = dg_add_element(draft, first_tag + p, shape, 1);
    for (int v = 0; v < dg_shapes[shape].vertex_count; v++) nodes[v] = corner_nodes[corners[v]];
    for (int d = 0; d < 3 && d < draft->dim; d++) {
      if (place[d] == 0) add_facets(draft, g->box, corners, 2 * d);
      if (place[d] == g->cells.whole[d] - 1) add_facets(draft, g->box, corners, 2 * d + 1);
    }
  }
}

void dg_add_box(dg_draft *draft, const dg_box *box, int part, int parts) {
  const brick cells = share_of(checked_cells(draft->caller, box), part, parts);
  grid g = {box, cells, cells};
  const dg_shape shape = box->shape;
  for (int d = 0; d < 3 && d < dg_shapes[shape].dim; d++) g.nodes.counts[d]++, g.nodes.whole[d]++;
  const int64_t cell_count = total(cells.counts), element_count = cell_count * pieces[shape].count;
  draft->source = "the box mesh";
  draft->dim = dg_shapes[shape].dim;
  DG_RESERVE(&draft->scratch, draft->nodes, total(g.nodes.counts) + (shape == DG_PYRAMID ? cell_count : 0));
  DG_RESERVE(&draft->scratch, draft->elements, element_count);
  DG_RESERVE(&draft->scratch, draft->connectivity, element_count * dg_shapes[shape].vertex_count);
  if (parts > 1) draft->node_tags = g.node_numbers = DG_NEW(&draft->scratch, int64_t, draft->nodes.capacity);

  add_nodes(draft, &g, &g.nodes, 0, 0);
  if (shape == DG_PYRAMID) add_nodes(draft, &g, &g.cells, 0.5, total(g.nodes.whole));
  for (int64_t cell = 0; cell < cell_count; cell++) add_cell(draft, &g, cell);
  for (int side = 0; side < DG_COUNT(side_names); side++) dg_draft_group_named(draft, side_names[side]);
  for (int d = 0; d < draft->dim; d++)
    if (g.box->periodic[d])
      DG_PUSH(&draft->scratch, draft->links, {.name = "the box", .entities = {2 * d + 1, 2 * d + 2}});
}

static void fill_from_box(dg_draft *draft, const void *box) {
  draft->caller = "dg_mesh_box";
  dg_add_box(draft, box, 0, 1);
}

dg_status dg_mesh_box(const dg_box *box, dg_mesh **mesh) { return dg_build_mesh(fill_from_box, box, mesh); }
