// Plain parameters against loops over the same arrays. The arguments are the width, and then numbers of items.
#include "plain.h"
#include "Inputs/arrays.h"
#include "Inputs/grids.h"

static void test_shuffle(plain_plan *plan, int64_t items, int width) {
  const int64_t count = items * width;
  double *x = random_values(count), *y = random_values(count), *mixed = new_reals(count);
  for (int64_t i = 0; i < items; i++)
    for (int c = 0; c < width; c++)
      mixed[i * width + c] = x[i * width + (c + 1) % width] - (c + 2) * x[i * width + c] + y[i * width + c];
  real *own_x = array_of(x, count), *own_y = array_of(y, count);
  const sample kept = new_sample(plain_space_Cells(plan), 0, width);
  EXPECT_OK(plain_shuffle(plan, own_x, own_y, kept.field));
  expect_array(own_x, x, count);
  expect_array(own_y, mixed, count);
  expect_field(kept, y);

  EXPECT_OK(plain_swap(plan, own_x, kept.field));
  expect_array(own_x, y, count);
  expect_field(kept, x);
}

static void test_rescale(plain_plan *plan, int64_t items, int width) {
  double *x = random_values(items * width), *y = new_reals(items * width), *z = new_reals(items), top = -INFINITY,
         found;
  for (int64_t i = 0; i < items * width; i++) y[i] = 2 * x[i];
  for (int64_t i = 0; i < items; i++) top = fmax(top, y[i * width]);
  for (int64_t i = 0; i < items; i++) z[i] = top * x[i * width + width - 1] + y[i * width];
  real *own_y = new_array(items * width), *own_z = new_array(items);
  EXPECT_OK(plain_rescale(plan, array_of(x, items * width), own_y, own_z, &found));
  EXPECT(found == top);
  expect_array(own_y, y, items * width);
  expect_array(own_z, z, items);
}

static void test_refusals(plain_plan *plan, int64_t items, int width) {
  real *both = new_array(2 * items * width + 1), *z = new_array(items), *second = both + items * width;
  double top;
  if (!items) {
    EXPECT_OK(plain_rescale(plan, NULL, NULL, NULL, &top));
    return;
  }
  EXPECT_OK(plain_rescale(plan, both, second, z, &top));
  EXPECT_ERROR(plain_rescale(plan, both, second - 1, z, &top), DG_ERROR_ARGUMENT, "'y' overlaps 'x'");
  EXPECT_ERROR(plain_rescale(plan, second - 1, both, z, &top), DG_ERROR_ARGUMENT, "'y' overlaps 'x'");
  EXPECT_ERROR(plain_rescale(plan, both, NULL, z, &top), DG_ERROR_ARGUMENT, "'y' is NULL");
  EXPECT_ERROR(plain_rescale(plan, both, (real *)((char *)second + 2), z, &top), DG_ERROR_ARGUMENT, "is not aligned");
}

// The plan orders and turns the elements as it likes, but the arrays stay in the order of the mesh.
static void test_mesh(plain_plan *plan, int64_t elements) {
  const sample u = filled_at_random(new_sample(plain_space_V(plan), 3, 1), -0.1, 0.1);
  const sample g = new_sample(plain_space_V(plan), 3, 3);
  double *shift = random_values(elements), *x = new_reals(3 * u.size), *along = new_reals(u.size);
  for (int64_t i = 0; i < 3 * u.size; i++) x[i] = u.coords[i] + shift[i / (3 * u.size / elements)];
  for (int64_t i = 0; i < u.size; i++) along[i] = u.coords[3 * i + 2];
  real *vectors = new_array(3 * u.size), *scalars = new_array(u.size);
  EXPECT_OK(plain_place(plan, array_of(shift, elements), vectors, scalars));
  expect_array(vectors, x, 3 * u.size);
  expect_array(scalars, along, u.size);

  EXPECT_OK(plain_own_slope(plan, u.field, g.field));
  EXPECT_OK(plain_plain_slope(plan, put_values(scalars, u.values, u.size), vectors));
  expect_array(vectors, fetch(g), 3 * u.size);
  for (int64_t i = 0; i < u.size; i++) along[i] = g.values[3 * i];
  expect_array(scalars, along, u.size);
}

int main(int argc, char **argv) {
  for (int a = 2; a < argc; a++) {
    const int width = integer_from(argv[1]), items = integer_from(argv[a]);
    dg_mesh *mesh = make_grid((grid){DG_HEX, 3, STRAIGHT, .is_periodic = true, .is_shuffled = a % 2});
    plain_plan *plan;
    EXPECT_OK(plain_create(items, mesh, &plan));
    test_shuffle(plan, items, width);
    test_rescale(plan, items, width);
    test_refusals(plan, items, width);
    if (a < 4) test_mesh(plan, dg_mesh_element_count(mesh));
    free_samples();
    plain_destroy(plan);
    dg_mesh_destroy(mesh);
  }
}
