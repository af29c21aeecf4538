#include "output/pieces.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/collective.h"
#include "output/xml.h"

enum { SUFFIX_BYTES = sizeof "_rank2147483647.vtu" };

typedef struct {
  const dg_pieces *pieces;
  dg_arena arena;
  char *list_path, *piece_path; // both start with the stem
  size_t stem_length;
  const int64_t *first_cells; // [rank], and the end
} job;

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

bool dg_is_pvtu(const char *path) { return ends_with(path, ".pvtu"); }

// The first rank's path holds for all, so that the list is true.
static void name_files(void *context) {
  job *self = context;
  const char *path = dg_broadcast_text(&self->arena, self->pieces->ranks, self->pieces->to.path);
  if (!dg_is_xml_text(dg_file_name(path)))
    dg_raise(DG_ERROR_ARGUMENT, "the name of a .pvtu file must be UTF-8, without control characters");
  self->stem_length = dg_is_pvtu(path) || ends_with(path, ".vtu") ? (size_t)(strrchr(path, '.') - path) : strlen(path);
  self->list_path = dg_arena_format(&self->arena, "%.*s.pvtu", (int)self->stem_length, path);
  self->piece_path = memcpy(DG_NEW(&self->arena, char, self->stem_length + SUFFIX_BYTES), path, self->stem_length);
  self->first_cells = dg_starts_over(&self->arena, self->pieces->ranks, self->pieces->cell_count);
}

// NULL if the rank has no piece.
static const char *piece_path(job *self, int rank) {
  snprintf(self->piece_path + self->stem_length, SUFFIX_BYTES, "_rank%04d.vtu", rank);
  return self->first_cells[rank + 1] > self->first_cells[rank] ? self->piece_path : NULL;
}

static void print_list(dg_writer *writer, job *self) {
  const dg_pieces *pieces = self->pieces;
  dg_print_vtk_head(writer, "PUnstructuredGrid", pieces->time);
  pieces->describe_arrays(writer, pieces->context);
  for (int rank = 0; rank < dg_rank_count(pieces->ranks); rank++) {
    const char *path = piece_path(self, rank);
    if (!path) continue;
    dg_print(writer, "<Piece");
    dg_print_attribute(writer, "Source", dg_file_name(path));
    dg_print(writer, "/>\n");
  }
  dg_print(writer, "</PUnstructuredGrid>\n</VTKFile>\n");
  dg_flush(writer);
}

// Once every piece is on the disk the older list goes, so that a kill among the renames leaves none that mixes pieces.
static void write_piece(dg_writer *writer, void *context) {
  job *self = context;
  const dg_pieces *pieces = self->pieces;
  pieces->write_piece(writer, pieces->context);
  if (writer) dg_flush(writer);
  dg_meet(pieces->ranks);
  const char *older = dg_own_rank(pieces->ranks) ? NULL : dg_follow_links(&self->arena, self->list_path);
  if (older) unlink(older);
}

// The list is on the disk before the pieces are begun, and takes its name after them.
static void write_list_and_pieces(dg_writer *writer, void *context) {
  job *self = context;
  const dg_pieces *pieces = self->pieces;
  if (writer) print_list(writer, self);
  dg_meet(pieces->ranks);
  const dg_destination piece = {piece_path(self, dg_own_rank(pieces->ranks)), pieces->to.former_folder};
  dg_raise_on_failure(dg_write_whole_files(pieces->ranks, piece, write_piece, self));
}

dg_status dg_write_pieces(const dg_pieces *pieces) {
  job self = {pieces};
  dg_status status = dg_collectively(pieces->ranks, name_files, &self);
  const dg_destination list = {dg_own_rank(pieces->ranks) ? NULL : self.list_path, pieces->to.former_folder};
  if (status == DG_OK) status = dg_write_whole_files(pieces->ranks, list, write_list_and_pieces, &self);
  dg_arena_free(&self.arena);
  return status;
}
