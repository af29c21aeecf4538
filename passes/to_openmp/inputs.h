// How a map gets at its inputs. Its loops run over packs, then over groups of points (faces, or the planes of a hex),
// then over the points of a group; each input does what it can at the outermost of these.
#pragma once

#include "to_openmp/step.h"

typedef struct {
  MlirValue index, first_point, point_count;
  MlirValue is_mirrored; // on faces: whether the pack takes this one from the other side
} point_group;

typedef struct {
  MlirValue field;
  MlirOperation view; // or null
  op_kind kind;       // of the view
  bool *is_used;      // [component]
  MlirValue *loaded;  // [component]: null unless it is held in a register

  LIST(per_pack) stored; // the field itself, or the view's operands
  per_pack table;        // of links or geometry
  MlirValue work;

  value_list in_pack;
  MlirValue table_entry;
  MlirValue in_group, point_stride; // in bytes
  MlirValue at_point;
} map_input;

map_input open_input(step *s, MlirValue field, term_list needed, int most_points);
void enter_pack(step *s, map_input *input, MlirValue pack);
void enter_group(step *s, map_input *input, const point_group *group);
void enter_point(step *s, map_input *input, const point_group *group, MlirValue point_in_group);
MlirValue load_input(step *s, map_input *input, int component);

// Sets `in_group` and `point_stride` for a dg.geometry, first recomputing the group's metric if that is how it is kept.
void enter_geometry_group(step *s, map_input *input, const point_group *group);

// Copies the other side of a face, for a dg.neighbor or a dg.mirror, to `target`.
void emit_gather(step *s, const map_input *input, const point_group *face, MlirValue target);
static inline int64_t face_link_bytes(const step *s) { return s->e->machine.lanes * (int64_t)sizeof(dg_link); }

// Fills `loaded` for a dg.rows.
void emit_rows_at(step *s, map_input *input, MlirValue point);
