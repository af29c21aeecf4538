// Three ranks have 0, 1 and 2 rows of a table whose entry (i, j) is (i + 1) (j + 1).
//
// RUN: %{set-up}
// RUN: with() { build %s table %S/Inputs/products.dg "$@"; }
// RUN: with && %{mpirun} 3 ./products
// RUN: %if ptxas %{ with --target=cuda --precision=f32 && %{with-simulator} %{mpirun} 3 ./products %}
#include "mpi/Inputs/spread.h"
#include "table.h"

enum { COLUMNS = 701 };

static dg_status run(int columns) {
  const int first_row = rank == 2;
  table_plan *plan;
  EXPECT_OK(table_create(rank, columns, &plan));
  EXPECT_OK(dg_set_share_mpi(MPI_COMM_WORLD, table_space_Rows(plan)));
  const sample f = new_sample(table_space_Table(plan), 0, 1), share = new_sample(table_space_Table(plan), 0, 1),
               by_row = new_sample(table_space_Rows(plan), 0, 1),
               by_column = new_sample(table_space_Columns(plan), 0, 3);
  for (int i = 0; i < rank; i++)
    for (int j = 0; j < columns; j++) f.values[i * columns + j] = (first_row + i + 1) * (j + 1);
  double all;
  const dg_status status = table_totals(plan, stored(f).field, &all, by_row.field, by_column.field, share.field);
  if (status == DG_OK) {
    const double first_sum = columns * (columns + 1.0) / 2, *found = fetch(by_column);
    EXPECT(all == 6 * first_sum);
    for (int i = 0; i < rank; i++) {
      EXPECT(fetch(by_row)[i] == (first_row + i + 1) * first_sum);
      EXPECT_NEAR(fetch(share)[i * columns + 5], (first_row + i + 1) / 3.0, 1e-6);
    }
    for (int j = 0; j < columns; j++)
      EXPECT(found[3 * j] == 6 * (j + 1) && found[3 * j + 1] == j + 1 && found[3 * j + 2] == 3 * (j + 1));
  }
  free_samples();
  table_destroy(plan);
  return status;
}

int main(void) {
  start_mpi();
  EXPECT_OK(run(COLUMNS));
  EXPECT_ERROR_ON_ALL(run(10 + rank), DG_ERROR_ARGUMENT, "Columns has 10 items on one rank and 12 on another");
  MPI_Finalize();
}
