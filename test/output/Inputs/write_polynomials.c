// write_polynomials MESH DEGREE VTU: writes the fields that probe.py expects. MESH is a file, or "line" for a box.
#include "Inputs/expect.h"
#include "fields.h"

static int dim, degree;

static double ramp(const double *x) { return 0.3 + x[0] - (dim > 1 ? 0.7 * x[1] : 0) + (dim > 2 ? 0.4 * x[2] : 0); }

// (the ramp, its power, the coordinates)
static dg_field *field_on(const dg_space *space) {
  const int64_t size = dg_space_size(space);
  double *coords = calloc(size * dim, sizeof *coords), *values = calloc(size * (2 + dim), sizeof *values);
  EXPECT(coords && values);
  EXPECT_OK(dg_space_coords(space, coords));
  for (int64_t p = 0; p < size; p++) {
    double *row = &values[p * (2 + dim)];
    row[0] = ramp(&coords[p * dim]);
    row[1] = pow(row[0], degree);
    memcpy(&row[2], &coords[p * dim], dim * sizeof *row);
  }
  dg_field *field;
  EXPECT_OK(dg_field_create(space, 2 + dim, &field));
  EXPECT_OK(dg_field_set(field, values));
  free(values);
  free(coords);
  return field;
}

// (7, the element's number)
static dg_field *numbering_of(const dg_space *elements) {
  double (*values)[2] = calloc(dg_space_size(elements), sizeof *values);
  EXPECT(values);
  for (int64_t e = 0; e < dg_space_size(elements); e++) values[e][0] = 7, values[e][1] = (double)e;
  dg_field *field;
  EXPECT_OK(dg_field_create(elements, 2, &field));
  EXPECT_OK(dg_field_set(field, values[0]));
  free(values);
  return field;
}

int main(int argc, char **argv) {
  EXPECT(argc == 4);
  dg_mesh *mesh;
  EXPECT_OK(strcmp(argv[1], "line") != 0 ? dg_mesh_read(argv[1], &mesh)
                                         : dg_mesh_box(&(dg_box){DG_LINE, {3}, .high = {1}}, &mesh));
  dim = dg_mesh_dim(mesh);
  degree = (int)strtol(argv[2], NULL, 10);
  fields_plan *plan;
  EXPECT_OK(fields_create(mesh, 1, &plan));
  dg_mesh_destroy(mesh);

  dg_field *fine = field_on(fields_space_V(plan)), *coarse = field_on(fields_space_W(plan));
  dg_field *numbers = numbering_of(fields_space_Omega(plan));
  const dg_output outputs[] = {{"<ρ> & \"power\"", fine, 1, 1},
                               {"number", numbers, 1, 1},
                               {"ramp", coarse, 0, 1},
                               {"position", fine, .first = 2}};
  EXPECT_OK(dg_vtu_write(argv[3], outputs, 4));
  dg_field_destroy(numbers);
  dg_field_destroy(coarse);
  dg_field_destroy(fine);
  fields_destroy(plan);
}
