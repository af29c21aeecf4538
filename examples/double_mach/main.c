// Reflects a strong shock from a wall, and reports where the shock is and how much gas has come in.
#include <stdio.h>

#include "check.h"
#include "double_mach.h"
#include "march.h"
#include "picture.h"
#include "ranks.h"

static const options defaults = {"Double Mach reflection",     .cells = 48, .end = 0.2, .cfl = 0.6,
                                 .picture = "double_mach.png", .stages = 3};

static dg_mesh *make_mesh(options chosen) {
  const int64_t n = chosen.cells;
  dg_mesh *mesh = open_mesh(chosen.mesh, &(dg_box){DG_QUAD, .cells = {4 * n, n}, .high = {4, 1}});
  static const char *const sides[] = {"y_low", "y_high", "x_low", "x_high"};
  for (int i = 0; i < 4 && !chosen.mesh; i++) check(dg_mesh_map_boundary(mesh, sides[i], i ? "open" : "floor"));
  return mesh;
}

static double stiffness(double_mach_plan *plan, const dg_field *u) {
  double rate;
  check(double_mach_stiffness(plan, u, &rate));
  return rate;
}

static void draw(double_mach_plan *plan, const dg_field *u, double time, const char *path) {
  const view shown = {defaults.about, time, "density", .dim = 2, .right = 3.2, .top = 1};
  dg_field *density;
  check(dg_field_create(double_mach_space_V(plan), 1, &density));
  check(double_mach_draw(plan, u, density));
  write_picture(path, double_mach_space_V(plan), density, shown);
  dg_field_destroy(density);
}

int main(int argc, char **argv) {
  start_ranks(&argc, &argv);
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = make_mesh(chosen);
  double_mach_plan *plan;
  dg_field *u;
  check(double_mach_create(mesh, &plan));
  check(dg_field_create(double_mach_space_V(plan), 4, &u));
  check(double_mach_start(plan, u));

  double first_mass, mass, position, lowest[2];
  check(double_mach_measure(plan, u, &first_mass, &position, lowest));

  const dg_output outputs[] = {{"density", u, 0, 1}, {"momentum", u, 1, 2}, {"energy", u, 3, 1}};
  march run = start_march(chosen, double_mach_space_V(plan), outputs, 3);
  while (next_step(&run, stiffness(plan, u))) check(double_mach_step(plan, u, run.time, run.dt));

  check(double_mach_measure(plan, u, &mass, &position, lowest));
  printf("shock position: %.4f (at y = 0.75)\n", position);
  printf("mass gained: %.4f\n", mass - first_mass);
  printf("least density: %.3e\nleast pressure: %.3e\n", lowest[0], lowest[1]);
  draw(plan, u, run.time, chosen.picture);

  dg_field_destroy(u);
  double_mach_destroy(plan);
  dg_mesh_destroy(mesh);
  stop_ranks();
}
