// Fields whose faces are not kept together, so that every step that touches them must go face by face.
#pragma once

#include "matrices/contraction.h"

// Whether a value has a slot in the pool for each face (runtime/plan/sweep/pool.h).
bool is_pooled_by_faces(MlirValue value);

// If a value is a mere copy of a dg.mirror, the field that is mirrored. Otherwise null.
MlirValue mirrored_field_of(MlirValue value);

// Whether such a copy need hold only the mirrored faces, because its readers can take the others from that field.
bool leaves_own_faces(MlirValue value, dg_shape shape);

// Of a buffer on faces that are not kept together, the points of one face; otherwise 0.
int points_kept_together(MlirValue field, dg_shape shape);

// The same ports, with those into `buffer` cut where one face ends and the next begins, if they can be.
port_list cut_at_faces(const line_pass *pass, port_list ports, int buffer, int face_points);
