// Writes or reads the state of saved.h on a quad and two triangles, and prints the sentence if that fails.
//
//   use write|read FILE TIME [CHANGE]
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "checkpoint/Inputs/saved.h"

static const char *change = "";
static bool is(const char *name) { return !strcmp(change, name); }

static dg_mesh *make_mesh(void) {
  const double coords[] = {0, 0, 1, 0, 2, 0, 0, 1, 1 + (is("moved") ? 1e-3 : is("noisy") ? 1e-15 : 0), 1, 2, 1};
  const int64_t quad[] = {4, 3, 0, 1}, turned[] = {0, 1, 4, 3}, tris[] = {1, 2, 5, 1, 5, 4},
                swapped[] = {1, 5, 4, 1, 2, 5};
  const int64_t tags[] = {30, is("retagged") ? 11
                              : is("twins")  ? 30
                                             : 10},
                walls[] = {0, 1, 1, 2, 2, 5, 5, 4, 4, 3, 3, 0};
  const dg_cells quads = {DG_QUAD, 1, 1, is("turned") ? turned : quad, &(int64_t){20}};
  const dg_cells in_order[] = {quads, {DG_TRI, 1, 2, tris, tags}},
                 reordered[] = {{DG_TRI, 1, 2, swapped, (int64_t[]){10, 30}}, quads};
  dg_mesh *mesh;
  EXPECT_OK(dg_mesh_create(&(dg_mesh_arrays){2, 6, coords, 2, 1, 0, is("reordered") ? reordered : in_order,
                                             &(dg_cells){DG_LINE, 1, 6, walls, .group = "low"}},
                           &mesh));
  return mesh;
}

static void change_entries(state *self) {
  dg_checkpoint_entry *entries = self->entries;
  if (is("lobatto")) entries[0].field = new_sample(state_space_W(self->plan), 2, 2).field;
  if (is("wider")) entries[0].field = new_sample(state_space_V(self->plan), 2, 3).field;
  if (is("faces")) entries[0].field = new_sample(dg_space_faces(state_space_V(self->plan)), 2, 2).field;
  if (is("renamed")) entries[ENTRIES - 1].name = "steps";
  if (is("repeated")) entries[1].name = "u";
  if (is("nested")) entries[1].name = "a/b";
  if (is("empty")) entries[1].field = NULL;
  if (is("shorter")) entries[ENTRIES - 1].count = 2;
  if (is("mixed")) entries[0].name = "time", entries[FIELDS].name = "u";
}

// Writing stops after that many bytes: with an error, as on a full disk, or with the end of the process.
static void limit_writing(void) {
  const char *bytes = strchr(change, '=');
  if (!bytes || change[0] == 'd') return;
  if (change[0] == 'f') signal(SIGXFSZ, SIG_IGN);
  const rlim_t limit = integer_from(bytes + 1);
  EXPECT(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit}) && !setrlimit(RLIMIT_CORE, &(struct rlimit){0}));
}

// At each `stride`-th byte, one bit is flipped, and at each tenth of those a stretch is zeroed instead.
static void read_damaged(state *own, const char *path, double time, int64_t stride) {
  static const char zeros[64];
  const int file = open(path, O_RDWR);
  char kept[sizeof zeros];
  int refusals = 0;
  ssize_t count;
  for (int64_t at = 0; (count = pread(file, kept, sizeof kept, at)) > 0; at += stride) {
    const char flipped = (char)(kept[0] ^ 1 << at % 8);
    EXPECT((at / stride % 10 ? pwrite(file, &flipped, 1, at) : pwrite(file, zeros, count, at)) > 0);
    set_state(own, 7);
    const dg_status status = dg_checkpoint_read(path, own->entries, ENTRIES);
    if (status != DG_OK && status != DG_ERROR_FILE) FAIL("byte %d: %s", (int)at, dg_error());
    expect_state(own, status == DG_OK ? time : 7, 1e-15);
    refusals += status != DG_OK;
    EXPECT(pwrite(file, kept, count, at) == count);
  }
  EXPECT(refusals > 0 && !close(file));
}

int main(int argc, char **argv) {
  EXPECT(argc >= 4);
  if (argc > 4) change = argv[4];
  const bool writes = !strcmp(argv[1], "write");
  const double time = strtod(argv[3], NULL), before = writes ? time : 7;
  state own;
  open_state(&own, make_mesh(), 0, is("probes") ? PROBES + 1 : PROBES);
  set_state(&own, before);
  change_entries(&own);
  limit_writing();
  if (!strncmp(change, "damage=", 7))
    read_damaged(&own, argv[2], time, integer_from(change + 7)), set_state(&own, before);
  const dg_status status = (writes ? dg_checkpoint_write : dg_checkpoint_read)(argv[2], own.entries, ENTRIES);
  if (status != DG_OK) printf("status %d: %s\n", status, dg_error());
  expect_state(&own, status == DG_OK ? time : before, is("single") ? 1e-7 : 1e-15);
  free_samples();
  state_destroy(own.plan);
  return status == DG_OK ? 0 : 2;
}
