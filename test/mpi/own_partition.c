// A mesh that the caller has partitioned gives the operator of one process, whatever the order of its tags, and
// whichever rank lists a face that is in a group.
//
// RUN: %{set-up} && build %s baffle %S/Inputs/baffle.dg
// RUN: %{mpirun} 2 ./own_partition && %{mpirun} 3 ./own_partition
// RUN: build %s baffle %S/Inputs/baffle.dg -O0 --precision=f32 && %{mpirun} 3 ./own_partition 1e-4
#include "baffle.h"
#include "mpi/Inputs/spread.h"

// Unit squares, periodic in x, with the groups "left" and "right" there and a plate at x = 3. The rest is in no group.
enum { COLUMNS = 6, ROWS = 4, CELLS = COLUMNS * ROWS, NODES = (COLUMNS + 1) * (ROWS + 1) };

typedef enum { WHOLE, COLUMN_BY_COLUMN, CELL_BY_CELL, IN_HALVES } dealing;

typedef struct {
  double coords[NODES][2];
  int64_t numbers[NODES], quads[CELLS][4], tags[CELLS], edges[3][ROWS][2], pairs[ROWS + 1][2];
  dg_cells elements, groups[3];
  dg_periodic period;
  dg_mesh_arrays arrays;
} part;

static double tolerance = 1e-12;

static int64_t node_at(int column, int row) { return row * (COLUMNS + 1) + column; }

static bool is_own(dealing how, int cell) {
  const int column = cell % COLUMNS, owners[] = {rank, column, cell + cell / COLUMNS, 2 * column / COLUMNS};
  return owners[how] % rank_count == rank;
}

static void add_edge(part *own, int group, int column, int row) {
  int64_t *edge = own->edges[group][own->groups[group].count++];
  edge[0] = node_at(column, row), edge[1] = node_at(column, row + 1);
}

static part *part_of(dealing how) {
  static part own;
  own = (part){.elements = {DG_QUAD, .nodes = own.quads[0], own.tags},
               {{DG_LINE, .nodes = own.edges[0][0], .group = "left"},
                {DG_LINE, .nodes = own.edges[1][0], .group = "right"},
                {DG_LINE, .nodes = own.edges[2][0], .group = "plate   "}},
               {ROWS + 1, own.pairs[0]},
               {2, NODES, own.coords[0], 1, 3, 1, &own.elements, own.groups, &own.period}};
  for (int row = 0; row <= ROWS; row++) {
    own.pairs[row][0] = node_at(0, row), own.pairs[row][1] = node_at(COLUMNS, row);
    for (int column = 0; column <= COLUMNS; column++) {
      const int64_t n = node_at(column, row);
      own.numbers[n] = n, own.coords[n][0] = column, own.coords[n][1] = row;
    }
  }
  for (int cell = 0; cell < CELLS; cell++) {
    if (!is_own(how, cell)) continue;
    const int column = cell % COLUMNS, row = cell / COLUMNS;
    const int64_t quad[] = {node_at(column, row), node_at(column + 1, row), node_at(column + 1, row + 1),
                            node_at(column, row + 1)};
    memcpy(own.quads[own.elements.count], quad, sizeof quad);
    own.tags[own.elements.count++] = 100 - 7 * cell % CELLS;
    if (column == 0) add_edge(&own, 0, 0, row);
    if (column == COLUMNS - 1) add_edge(&own, 1, COLUMNS, row);
    if (column == 2 + row % 2) add_edge(&own, 2, 3, row);
  }
  return &own;
}

static void measure(dg_mesh *mesh, bool has_ends, double found[3]) {
  EXPECT_OK(dg_mesh_map_boundary(mesh, NULL, "wall"));
  EXPECT_OK(dg_mesh_map_boundary(mesh, "left", has_ends ? "inflow" : ""));
  EXPECT_OK(dg_mesh_map_boundary(mesh, "right", has_ends ? "outflow" : ""));
  baffle_plan *plan;
  EXPECT_OK(baffle_create(mesh, &plan));
  EXPECT_OK(baffle_measure(plan, found));
  baffle_destroy(plan);
}

static void compare(dg_mesh *whole, dg_mesh *spread) {
  for (int ends = 1; ends >= 0; ends--) {
    double wanted[3], found[3];
    measure(whole, ends, wanted);
    measure(spread, ends, found);
    EXPECT_NEAR(found[0] / wanted[0], 1, tolerance);
    EXPECT_NEAR(found[1], 2 * ROWS, 10 * tolerance);
    EXPECT_NEAR(found[2], 2 * COLUMNS, 10 * tolerance);
  }
  dg_mesh_destroy(spread);
}

// One rank has numbers of its own for the nodes on its cut.
static void test_unmerged_numbers(void) {
  part *own = part_of(IN_HALVES);
  for (int row = 0; rank == 1 && row <= ROWS; row++) own->numbers[node_at(3, row)] += NODES;
  own->groups[2].count = 0;
  dg_mesh *mesh;
  EXPECT_ERROR_ON_ALL(dg_mesh_create_mpi(MPI_COMM_WORLD, &own->arrays, own->numbers, &mesh), DG_ERROR_MESH,
                      "lies beyond it at (3, ");
}

int main(int argc, char **argv) {
  if (argc > 1) tolerance = strtod(argv[1], NULL);
  start_mpi();
  dg_mesh *whole, *spread;
  EXPECT_OK(dg_mesh_create(&part_of(WHOLE)->arrays, &whole));
  for (dealing how = COLUMN_BY_COLUMN; how <= IN_HALVES; how++) {
    const part *own = part_of(how);
    EXPECT_OK(dg_mesh_create_mpi(MPI_COMM_WORLD, &own->arrays, own->numbers, &spread));
    compare(whole, spread);
  }
  EXPECT_OK(dg_mesh_scatter_mpi(MPI_COMM_WORLD, whole, &spread));
  compare(whole, spread);
  dg_mesh_destroy(whole);
  test_unmerged_numbers();
  MPI_Finalize();
}
