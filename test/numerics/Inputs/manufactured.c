// Drives the Navier-Stokes `rhs` of a program towards a plane wave, with a source term, on two periodic meshes.
// Usage: manufactured P PATTERN GEOMETRY CELLS     The second mesh has twice the cells.
#include <complex.h>

#include "Inputs/grids.h"
#include "manufactured.h"
#include "numerics/Inputs/runge_kutta.h"

// The first three are the defaults of viscous.dg.
static const double heat_ratio = 1.4, viscosity = 0.02, prandtl = 0.72, duration = 0.02;
static int dim;

// The flow is steady and depends on s = 2 pi (x + y + z) alone. A complex s gives derivatives to full precision.
static void state_and_flux(double complex s, double complex *u, double complex *flux) {
  const double complex density = 1 + 0.1 * csin(s), energy = 2.5 + 0.2 * ccos(s); // internal, per unit mass
  const double complex pressure = (heat_ratio - 1) * density * energy;
  double complex v[3] = {0}, slope[3] = {0}, speed = 0, divergence = 0, square = 0;
  for (int d = 0; d < 3 && d < dim; d++) {
    v[d] = 1.5 - 0.2 * d + 0.1 * csin(s + d), slope[d] = 2 * M_PI * 0.1 * ccos(s + d);
    speed += v[d], divergence += slope[d], square += v[d] * v[d];
  }
  // Each flux is summed over the axes.
  u[0] = density, u[dim + 1] = density * (energy + square / 2);
  flux[0] = density * speed;
  flux[dim + 1] = (u[dim + 1] + pressure) * speed + viscosity * heat_ratio / prandtl * dim * 2 * M_PI * 0.2 * csin(s);
  for (int d = 0; d < 3 && d < dim; d++) {
    const double complex stress = viscosity * (dim * slope[d] + divergence / 3);
    u[1 + d] = density * v[d];
    flux[1 + d] = u[1 + d] * speed + pressure - stress;
    flux[dim + 1] -= stress * v[d];
  }
}

static double exact(const double x[3], int component) {
  double complex u[5] = {0}, flux[5] = {0};
  state_and_flux(2 * M_PI * (x[0] + x[1] + x[2]), u, flux);
  return creal(u[component]);
}

static double source(const double x[3], int component) {
  double complex u[5] = {0}, flux[5] = {0};
  state_and_flux(2 * M_PI * (x[0] + x[1] + x[2]) + 1e-30 * I, u, flux);
  return 2 * M_PI * cimag(flux[component]) / 1e-30;
}

// The root mean square over the nodes.
static double error_on(grid wanted, int order) {
  dg_mesh *mesh = make_grid(wanted);
  manufactured_plan *plan;
  EXPECT_OK(manufactured_create(mesh, &plan));
  const dg_space *space = manufactured_space_V(plan);
  const sample u = filled(new_sample(space, dim, dim + 2), exact), du = new_sample(space, dim, dim + 2);
  const double *forcing = filled(new_sample(space, dim, dim + 2), source).values;
  const int64_t count = u.size * u.components;
  const double resolution = wanted.cells * (order + 1) * (order + 2);
  const int steps = (int)ceil(duration * resolution * (2 + viscosity * resolution / 2));
  double *k = new_reals(count), sum = 0;
  for (int s = 0; s < steps * STAGES; s++) {
    EXPECT_OK(manufactured_rhs(plan, stored(u).field, du.field));
    fetch(du);
    for (int64_t i = 0; i < count; i++) {
      k[i] = stages[s % STAGES].a * k[i] + duration / steps * (du.values[i] + forcing[i]);
      u.values[i] += stages[s % STAGES].b * k[i];
    }
  }
  for (int64_t i = 0; i < count; i++)
    sum += pow(u.values[i] - evaluate_at(u, i / u.components, exact, (int)(i % u.components)), 2);
  free_samples();
  manufactured_destroy(plan);
  dg_mesh_destroy(mesh);
  return sqrt(sum / (double)count);
}

int main(int argc, char **argv) {
  EXPECT(argc == 5);
  const int order = integer_from(argv[1]);
  grid wanted = {pattern_named(argv[2]), integer_from(argv[4]), index_of(argv[3], geometry_names, GEOMETRY_COUNT), 2,
                 true};
  dim = dim_of(wanted.pattern);
  const double coarse = error_on(wanted, order);
  wanted.cells *= 2;
  const double fine = error_on(wanted, order), rate = log2(coarse / fine);
  printf("%s, %s, P = %d: errors %.2e and %.2e, order %.2f\n", argv[2], argv[3], order, coarse, fine, rate);
  EXPECT(rate >= order + 0.5);
}
