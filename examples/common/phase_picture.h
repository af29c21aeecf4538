// Pictures of phase space.
#pragma once

#include "picture.h"

// Draws a field on a quadrature, as the polynomial through each cell's points. `phase` has the `shown.dim` axes of the
// product, whose cells are equal. The first axis goes across and the last one up, and any between them are held at 0.
void write_phase_picture(const char *path, const dg_space *space, const dg_field *field, const dg_grid *phase,
                         view shown);

// The one axis of `conf`, and then those of `vel`.
dg_grid phase_of(const dg_grid *conf, const dg_grid *vel);
