// Writes VTK's XML format for unstructured grids, with the arrays appended as raw bytes. Each element is a Lagrange
// cell with points of its own, as the fields jump between elements. The cell's order is the highest of the element's
// geometry and of the fields, so it represents them all exactly.
#include "output/vtu.h"

#include <inttypes.h>
#include <string.h>

#include "base/collective.h"
#include "output/lagrange_cell.h"
#include "output/pieces.h"
#include "output/resample.h"
#include "output/xml.h"
#include "plan/layout/space.h"

typedef struct {
  const char *caller, *path;
  const double *time;
  const dg_output *outputs;
  int output_count;

  dg_arena arena;
  dg_writer *writer;
  const dg_mesh *mesh;
  int cell_orders[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1]; // by the element's shape and order
  int cell_sizes[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1];
  int largest_cell;
  int64_t point_count;
  const dg_field *fetched; // the field that `values` holds
  double *values;
} grid;

static int count_of(const dg_output *output) {
  return output->count ? output->count : output->field->components - output->first;
}

// ParaView takes only arrays of three components for vectors.
static int width_of(const grid *g, const dg_output *output) {
  return count_of(output) == 2 && g->mesh->dim == 2 ? 3 : count_of(output);
}

static bool is_per_cell(const dg_output *output) { return output->field->space->site == DG_AT_ITEMS; }

// Checks --------------------------------------------------------------------------------------------------------------

#define REFUSE(g, format, ...) dg_raise(DG_ERROR_ARGUMENT, "%s: " format, (g)->caller, ##__VA_ARGS__)

static void check_space(const grid *g, const char *name, const dg_space *space) {
  if (!space->mesh) REFUSE(g, "\"%s\" lies on %s, which has no mesh", name, space->name);
  if (space->mesh != g->outputs[0].field->space->mesh)
    REFUSE(g, "\"%s\" and \"%s\" lie on different meshes; write a file for each", g->outputs[0].name, name);
  if (space->site == DG_AT_ITEMS) return;
  if (space->site == DG_AT_COUNTED_POINTS)
    REFUSE(g, "\"%s\" lies on %s, whose points have no place in an element", name, space->name);
  if (space->site == DG_AT_FACES)
    REFUSE(g, "\"%s\" lies on faces; lift it onto a nodal space, or integrate it per element", name);
  if (space->recipe.degree != DG_NODAL)
    REFUSE(g, "\"%s\" lies on the quadrature space %s; project it onto a nodal space", name, space->name);
}

static void check_output(const grid *g, int i) {
  const dg_output *output = &g->outputs[i];
  if (!output->name || !output->name[0]) REFUSE(g, "output %d has no name", i);
  if (!dg_is_xml_text(output->name)) REFUSE(g, "the name of output %d is not UTF-8, or has a control character", i);
  for (int earlier = 0; earlier < i; earlier++)
    if (!strcmp(g->outputs[earlier].name, output->name)) REFUSE(g, "two outputs are named \"%s\"", output->name);
  if (!output->field) REFUSE(g, "the field of \"%s\" is NULL", output->name);
  const int components = output->field->components;
  if (output->first < 0 || output->first >= components || output->count < 0 ||
      output->count > components - output->first)
    REFUSE(g, "\"%s\" has first = %d and count = %d, but its field has %d components", output->name, output->first,
           output->count, components);
  check_space(g, output->name, output->field->space);
}

void dg_check_outputs(const char *caller, const dg_output *outputs, int output_count) {
  const grid g = {.caller = caller, .outputs = outputs, .output_count = output_count};
  if (output_count < 1 || !outputs) REFUSE(&g, "there are no outputs");
  for (int i = 0; i < output_count; i++) check_output(&g, i);
}

// Sizes ---------------------------------------------------------------------------------------------------------------

static int cell_size(const grid *g, const dg_element *element) { return g->cell_sizes[element->shape][element->order]; }

static void choose_cell(grid *g, const dg_element *element) {
  int order = element->order;
  for (const dg_output *output = g->outputs; output < g->outputs + g->output_count; output++)
    if (!is_per_cell(output)) order = DG_MAX(order, output->field->space->references[element->shape]->recipe.order);
  g->cell_orders[element->shape][element->order] = order;
  g->cell_sizes[element->shape][element->order] = dg_lagrange_cell_nodes(&g->arena, element->shape, order).rows;
  g->largest_cell = DG_MAX(g->largest_cell, cell_size(g, element));
}

static void prepare(void *context) {
  grid *g = context;
  if (!g->path) REFUSE(g, "the path is NULL");
  dg_check_outputs(g->caller, g->outputs, g->output_count);
  int64_t most_values = 0;
  for (int i = 0; i < g->output_count; i++)
    most_values = DG_MAX(most_values, g->outputs[i].field->space->size * g->outputs[i].field->components);
  g->values = DG_NEW(&g->arena, double, most_values);
  g->mesh = g->outputs[0].field->space->mesh;
  for (int64_t e = 0; e < g->mesh->element_count; e++) {
    if (!cell_size(g, &g->mesh->elements[e])) choose_cell(g, &g->mesh->elements[e]);
    g->point_count += cell_size(g, &g->mesh->elements[e]);
  }
}

// The arrays ----------------------------------------------------------------------------------------------------------

// An array in the header, and later its bytes.
typedef struct {
  const char *section, *name, *type;
  int64_t rows;
  int width, item_bytes;
  void (*put)(grid *g);    // for an array of the mesh
  const dg_output *output; // for any other
} array;

static void put_points(grid *g) {
  const dg_mesh *mesh = g->mesh;
  dg_resampler resamplers[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1] = {0};
  double *points = DG_NEW(&g->arena, double, 3 * g->largest_cell);
  for (const dg_element *element = mesh->elements; element < mesh->elements + mesh->element_count; element++) {
    dg_resampler *resampler = &resamplers[element->shape][element->order];
    if (!resampler->to_count)
      *resampler = dg_geometry_resampler(&g->arena, element->shape, element->order,
                                         g->cell_orders[element->shape][element->order], mesh->dim);
    for (int n = 0; n < resampler->from_count; n++)
      memcpy(&dg_resampler_input(resampler)[n * mesh->dim],
             &mesh->coords[mesh->connectivity[element->first_node + n] * mesh->dim], mesh->dim * sizeof(double));
    dg_resample(resampler, 3, points);
    dg_put(g->writer, points, 3 * resampler->to_count * sizeof *points);
  }
}

static void put_connectivity(grid *g) {
  int64_t *points = DG_NEW(&g->arena, int64_t, g->largest_cell), first = 0;
  for (const dg_element *element = g->mesh->elements; element < g->mesh->elements + g->mesh->element_count; element++) {
    const int size = cell_size(g, element), order = g->cell_orders[element->shape][element->order];
    for (int n = 0; n < size; n++) points[n] = first + dg_lagrange_node_in_file(element->shape, order, n);
    dg_put(g->writer, points, size * sizeof *points);
    first += size;
  }
}

static void put_offsets(grid *g) {
  for (int64_t e = 0, end = 0; e < g->mesh->element_count; e++) {
    end += cell_size(g, &g->mesh->elements[e]);
    dg_put(g->writer, &end, sizeof end);
  }
}

static void put_types(grid *g) {
  for (int64_t e = 0; e < g->mesh->element_count; e++)
    dg_put(g->writer, &(uint8_t){dg_lagrange_cell_type(g->mesh->elements[e].shape)}, 1);
}

// The output's first component at the first point.
static const double *fetch(grid *g, const dg_output *output) {
  if (output->field != g->fetched) dg_raise_on_failure(dg_field_get(output->field, g->values));
  g->fetched = output->field;
  return g->values + output->first;
}

static void put_cell_data(grid *g, const dg_output *output) {
  const double *values = fetch(g, output);
  double *row = DG_NEW(&g->arena, double, width_of(g, output));
  for (int64_t e = 0; e < g->mesh->element_count; e++) {
    memcpy(row, &values[e * output->field->components], count_of(output) * sizeof *row);
    dg_put(g->writer, row, width_of(g, output) * sizeof *row);
  }
}

static void put_point_data(grid *g, const dg_output *output) {
  const dg_mesh *mesh = g->mesh;
  const int count = count_of(output), width = width_of(g, output);
  const double *values = fetch(g, output);
  dg_resampler resamplers[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1] = {0};
  double *rows = DG_NEW(&g->arena, double, (size_t)width * g->largest_cell);
  int64_t point = 0;
  for (const dg_element *element = mesh->elements; element < mesh->elements + mesh->element_count; element++) {
    dg_resampler *resampler = &resamplers[element->shape][element->order];
    if (!resampler->to_count)
      *resampler = dg_field_resampler(&g->arena, output->field->space->references[element->shape],
                                      g->cell_orders[element->shape][element->order], count);
    for (int n = 0; n < resampler->from_count; n++, point++)
      memcpy(&dg_resampler_input(resampler)[n * count], &values[point * output->field->components],
             count * sizeof *values);
    dg_resample(resampler, width, rows);
    dg_put(g->writer, rows, (size_t)width * resampler->to_count * sizeof *rows);
  }
}

// In the order of the header. Returns how many there are.
static int list_arrays(const grid *g, array *arrays) {
  const int64_t cell_count = g->mesh->element_count;
  int count = 0;
  arrays[count++] = (array){"Points", "Points", "Float64", g->point_count, 3, 8, .put = put_points};
  arrays[count++] = (array){"Cells", "connectivity", "Int64", g->point_count, 1, 8, .put = put_connectivity};
  arrays[count++] = (array){"Cells", "offsets", "Int64", cell_count, 1, 8, .put = put_offsets};
  arrays[count++] = (array){"Cells", "types", "UInt8", cell_count, 1, 1, .put = put_types};
  const dg_output *end = g->outputs + g->output_count;
  for (const dg_output *out = g->outputs; out < end; out++)
    if (!is_per_cell(out))
      arrays[count++] = (array){"PointData", out->name, "Float64", g->point_count, width_of(g, out), 8, .output = out};
  for (const dg_output *out = g->outputs; out < end; out++)
    if (is_per_cell(out))
      arrays[count++] = (array){"CellData", out->name, "Float64", cell_count, width_of(g, out), 8, .output = out};
  return count;
}

// The file ------------------------------------------------------------------------------------------------------------

static uint64_t bytes_of(const array *a) { return (uint64_t)a->rows * a->width * a->item_bytes; }

// The bytes of the arrays come last to first. meshio finds an array by its offset, takes the first match, and changes
// the offsets of those that it has passed; in the other order, one of them can match by chance.
static void print_piece(const grid *g, const array *arrays, int count) {
  dg_print(g->writer, "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfCells=\"%" PRId64 "\">\n", g->point_count,
           g->mesh->element_count);
  uint64_t offset = 0;
  for (const array *a = arrays; a < arrays + count; a++) offset += sizeof(uint64_t) + bytes_of(a);
  for (const array *a = arrays; a < arrays + count; a++) {
    offset -= sizeof(uint64_t) + bytes_of(a);
    if (a == arrays || strcmp(a[-1].section, a->section) != 0) dg_print(g->writer, "<%s>\n", a->section);
    dg_print(g->writer, "  <DataArray");
    dg_print_attribute(g->writer, "Name", a->name);
    dg_print(g->writer, " type=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" offset=\"%" PRIu64 "\"/>\n",
             a->type, a->width, offset);
    if (a + 1 == arrays + count || strcmp(a[1].section, a->section) != 0) dg_print(g->writer, "</%s>\n", a->section);
  }
  dg_print(g->writer, "</Piece>\n");
}

static void write_grid(dg_writer *writer, void *context) {
  grid *g = context;
  g->writer = writer;
  array *arrays = DG_NEW(&g->arena, array, 4 + (size_t)g->output_count);
  const int count = list_arrays(g, arrays);
  dg_print_vtk_head(writer, "UnstructuredGrid", g->time);
  print_piece(g, arrays, count);
  dg_print(writer, "</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_");
  for (int i = count - 1; i >= 0; i--) {
    const array *a = &arrays[i];
    dg_put(writer, &(uint64_t){bytes_of(a)}, sizeof(uint64_t));
    if (a->put)
      a->put(g);
    else if (is_per_cell(a->output))
      put_cell_data(g, a->output);
    else
      put_point_data(g, a->output);
  }
  dg_print(writer, "\n</AppendedData>\n</VTKFile>\n");
}

static void write_piece(dg_writer *writer, void *context) {
  if (writer) write_grid(writer, context);
}

static void describe_arrays(dg_writer *writer, void *context) {
  grid *g = context;
  array *arrays = DG_NEW(&g->arena, array, 4 + (size_t)g->output_count);
  const int count = list_arrays(g, arrays);
  for (const array *a = arrays; a < arrays + count; a++) {
    if (!strcmp(a->section, "Cells")) continue;
    if (a == arrays || strcmp(a[-1].section, a->section) != 0) dg_print(writer, "<P%s>\n", a->section);
    dg_print(writer, "  <PDataArray");
    dg_print_attribute(writer, "Name", a->name);
    dg_print(writer, " type=\"%s\" NumberOfComponents=\"%d\"/>\n", a->type, a->width);
    if (a + 1 == arrays + count || strcmp(a[1].section, a->section) != 0) dg_print(writer, "</P%s>\n", a->section);
  }
}

const dg_ranks *dg_ranks_of_outputs(const dg_output *outputs, int output_count) {
  for (int i = 0; outputs && i < output_count; i++)
    if (outputs[i].field && outputs[i].field->space->mesh) return dg_ranks_of(outputs[i].field->space->mesh);
  return NULL;
}

dg_status dg_vtu_write_at(const char *caller, dg_destination to, const double *time, const dg_output *outputs,
                          int output_count) {
  const dg_ranks *ranks = dg_ranks_of_outputs(outputs, output_count);
  grid g = {.caller = caller, .path = to.path, .time = time, .outputs = outputs, .output_count = output_count};
  dg_status status = dg_collectively(ranks, prepare, &g);
  if (status == DG_OK && (ranks || dg_is_pvtu(to.path)))
    status = dg_write_pieces(&(dg_pieces){ranks, to, time, g.mesh->element_count, describe_arrays, write_piece, &g});
  else if (status == DG_OK)
    status = dg_write_whole_files(NULL, to, write_grid, &g);
  dg_arena_free(&g.arena);
  return status;
}

dg_status dg_vtu_write(const char *path, const dg_output *outputs, int output_count) {
  return dg_vtu_write_at("dg_vtu_write", (dg_destination){path}, NULL, outputs, output_count);
}
