// Divides a cube as dg_mesh_read_mpi would, and creates the plan of each part in turn, with ranks that only count what
// they are asked to send. With SECONDS, it times the largest part instead, whose messages then cost nothing.
//
//   halo_count hex|tet CELLS PARTS [SECONDS]
#include "../stopwatch.h"
#include "base/error.h"
#include "gas_box.h"
#include "mpi/divide.h"

struct dg_channel {
  int64_t messages, bytes;
};

static dg_arena for_part;
static dg_channel sent; // since it was last cleared

static dg_status duplicate(const dg_ranks *ranks, dg_ranks **copy) { return *copy = (dg_ranks *)ranks, DG_OK; }
static void release(dg_ranks *ranks) { (void)ranks; }
static dg_status agree(const dg_ranks *ranks, dg_status own) { return (void)ranks, own; }
static dg_status skip(dg_channel *channel) { return (void)channel, DG_OK; }

static dg_status reduce(const dg_ranks *ranks, dg_reduction reduction, double *values, int count) {
  return (void)ranks, (void)reduction, (void)values, (void)count, DG_OK;
}

static dg_channel *open_channel(dg_ranks *ranks, const dg_message *messages, int count, const char *outgoing,
                                char *incoming) {
  (void)ranks, (void)outgoing, (void)incoming;
  dg_channel *channel = DG_NEW(&for_part, dg_channel, 1);
  for (int m = 0; m < count; m++) channel->messages++, channel->bytes += (int64_t)messages[m].bytes;
  return channel;
}

static dg_status start(dg_channel *channel) {
  sent.messages += channel->messages, sent.bytes += channel->bytes;
  return DG_OK;
}

static dg_ranks counting = {.duplicate = duplicate,
                            .release = release,
                            .agree = agree,
                            .reduce = reduce,
                            .open = open_channel,
                            .start = start,
                            .advance = skip,
                            .finish = skip};

// The mesh lives in `for_part`, and keeps one owner so that no plan frees it.
static gas gas_in_part(dg_division *division, int part) {
  dg_arena_free(&for_part);
  dg_mesh *mesh = DG_NEW(&for_part, dg_mesh, 1);
  atomic_init(&mesh->owners, 1);
  mesh->source = division->whole->source;
  mesh->partition = DG_NEW(&for_part, dg_partition, 1);
  *mesh->partition = (dg_partition){&counting, division->shapes};
  dg_extract_part(&for_part, &for_part, division, part, mesh);
  return create_gas(mesh);
}

// Prints the mean and the most of each of these in turn: degrees of freedom, messages, bytes.
static void count_all(dg_division *division) {
  int64_t totals[3] = {0}, most[3] = {0};
  for (int part = 0; part < counting.count; part++) {
    gas own = gas_in_part(division, part);
    sent = (dg_channel){0};
    run_rhs(&own);
    const int64_t counts[] = {own.dofs, sent.messages, sent.bytes};
    for (int i = 0; i < 3; i++) totals[i] += counts[i], most[i] = DG_MAX(most[i], counts[i]);
    destroy_gas(own);
  }
  for (int i = 0; i < 3; i++)
    printf("%.2f %lld%c", (double)totals[i] / counting.count, (long long)most[i], i < 2 ? ' ' : '\n');
}

// Prints its seconds, and those per DoF of an undivided cube of 10 million DoF, which takes turns with it.
static void time_largest(dg_division *division, const char *shape, double seconds) {
  int largest = 0;
  for (int part = 1; part < counting.count; part++)
    if (division->starts[part + 1] - division->starts[part] > division->starts[largest + 1] - division->starts[largest])
      largest = part;
  const dg_box cube = periodic_cube(shape, strcmp(shape, "tet") ? "32" : "26");
  dg_mesh *undivided;
  check(dg_mesh_box(&cube, &undivided));
  gas own = gas_in_part(division, largest), alone = create_gas(undivided);
  double best_own = INFINITY, best_alone = INFINITY;
  for (const double stop = wall_seconds() + seconds; wall_seconds() < stop;) {
    best_own = fmin(best_own, best_seconds(run_rhs, &own, 0.1));
    best_alone = fmin(best_alone, best_seconds(run_rhs, &alone, 0));
  }
  printf("%.6g %.6g\n", best_own, best_alone / (double)alone.dofs);
  destroy_gas(own);
  destroy_gas(alone);
  dg_mesh_destroy(undivided);
}

static void measure(void *context) {
  char **words = context;
  const dg_box cube = periodic_cube(words[1], words[2]);
  counting.count = (int)strtol(words[3], NULL, 10);
  if (counting.count < 1) fail("there must be at least one part");
  dg_arena arena = {0};
  dg_mesh *whole;
  check(dg_mesh_box(&cube, &whole));
  dg_division division = dg_divide_mesh(&arena, whole, counting.count);
  if (words[4])
    time_largest(&division, words[1], strtod(words[4], NULL));
  else
    count_all(&division);
  dg_arena_free(&arena);
  dg_mesh_destroy(whole);
}

int main(int argc, char **argv) {
  if (argc != 4 && argc != 5) fail("usage: halo_count hex|tet CELLS PARTS [SECONDS]");
  check(dg_guard(measure, argv));
}
