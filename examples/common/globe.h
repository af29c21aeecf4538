// Maps of a field on a sphere, by longitude and latitude.
#pragma once

#include "picture.h"

// The space has Lobatto points on quads, round the origin. North is along z, and longitude 0 along x.
void write_map(const char *path, const dg_space *space, const dg_field *field, view shown);
