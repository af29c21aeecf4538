#include <stdlib.h>

#include "heat.h"

dg_mesh *mesh;
heat_plan *plan;
dg_field *u;
