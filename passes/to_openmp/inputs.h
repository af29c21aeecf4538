// How a map gets at its inputs. Its loops run over packs, then over groups of points (faces, or the planes of a hex),
// then over the points of a group; each input does what it can at the outermost of these.
#pragma once

#include "to_openmp/step.h"

typedef struct {
  MlirValue index, first_point, point_count;
  MlirValue is_mirrored; // on faces: whether the pack takes this one from the other side
} point_group;

// Where each lane's other side of a face is (dg_link), and its current point.
typedef struct {
  value_list values, offsets, at_point;
} face_lanes;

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
  bool is_gathered_in_loop; // a neighbour, straight into registers
  face_lanes lanes;
} map_input;

typedef struct {
  LIST(map_input) all;
  table index_of; // a field
} map_inputs;

// Each of the fields once, for a body with these roots.
map_inputs open_inputs(step *s, value_list fields, term_list roots, int most_points);
map_input *find_input(const map_inputs *inputs, MlirValue field);

void enter_pack(step *s, map_input *input, MlirValue pack);
void enter_group(step *s, map_input *input, const point_group *group);
void enter_point(step *s, map_input *input, const point_group *group, MlirValue point_in_group);
MlirValue load_input(step *s, map_input *input, int component);

// Sets `in_group` and `point_stride` for a dg.geometry, first recomputing the group's metric if that is how it is kept.
void enter_geometry_group(step *s, map_input *input, const point_group *group);

// Copies the other side of a face, for a dg.neighbor or a dg.mirror, to `target`.
void emit_gather(step *s, const map_input *input, const point_group *face, MlirValue target);

// Where the lanes' links fit in registers, a map can gather a neighbour lane by lane as it goes, which saves the copy.
bool gathers_in_loop(const step *s);
face_lanes enter_lanes(step *s, const map_input *input, const point_group *face);
void enter_lanes_at(emitter *e, face_lanes *lanes, MlirValue point);
MlirValue load_lanes(emitter *e, const face_lanes *lanes, int component);

static inline int64_t face_link_bytes(const step *s) { return s->e->machine.lanes * (int64_t)sizeof(dg_link); }

// Fills `loaded` for a dg.rows.
void emit_rows_at(step *s, map_input *input, MlirValue point);
