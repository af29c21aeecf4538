// Prints the survey of each mesh file that it is given on a line, or why the file is refused.
#include "mesh/Inputs/survey.h"

static void print_survey(const dg_mesh *mesh) {
  const survey found = survey_of(mesh);
  for (int shape = 0; shape < DG_SHAPE_COUNT; shape++)
    if (found.elements[shape]) printf("%lld %s, ", (long long)found.elements[shape], dg_shapes[shape].name);
  printf("order %d, %s, volume %.7f, %lld periodic sides", found.order, found.bend < 1e-7 ? "straight" : "curved",
         found.volume, (long long)found.periodic_sides);
  for (int g = 0; g < mesh->group_count; g++)
    if (found.areas[g] > 0) printf(", \"%s\" %.7f", mesh->groups[g].name, found.areas[g]);
  if (found.unnamed > 0) printf(", no group %.7f", found.unnamed);
  puts(".");
}

int main(int argc, char **argv) {
  static const char *const statuses[] = {"ok",          "argument", "memory", "file",  "mesh",
                                         "unsupported", "device",   "mpi",    "extern"};
  for (int i = 1; i < argc; i++) {
    dg_mesh *mesh;
    const dg_status status = dg_mesh_read(argv[i], &mesh);
    if (status == DG_OK)
      print_survey(mesh);
    else
      printf("%s error: %s\n", statuses[status], dg_error());
    EXPECT((status == DG_OK) == (mesh != NULL));
    dg_mesh_destroy(mesh);
  }
}
