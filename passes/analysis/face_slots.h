// Which values in the pool have a slot for each face (runtime/plan/pool.h). Their steps must go face by face.
#pragma once

#include "analysis/contraction.h"

bool is_pooled_by_faces(MlirValue value);

// The same pass, with its targets cut where one face of `face_points` ends and the next begins, if they can be.
line_pass cut_targets_at_faces(line_pass pass, int face_points);
