// Takes the parts out of a whole mesh, one at a time.
#pragma once

#include "base/arena.h"
#include "mesh/mesh.h"

typedef struct {
  const dg_mesh *whole;
  unsigned shapes;
  const int *owners;     // [element]
  int64_t *starts;       // [part], and the end: into `members`
  int64_t *members;      // the elements, part by part
  int64_t *places;       // [element]: in its part
  int64_t *first_labels; // [element], and the end
  int64_t *node_places;  // [node]: in the part that last had it
} dg_division;

typedef struct {
  int64_t nodes, elements, connectivity, faces, labels, peers;
} dg_part_sizes;

dg_division dg_divide_mesh(dg_arena *arena, const dg_mesh *whole, int parts);

// Fills in the arrays and counts of a mesh that has an empty partition. Elements keep their order.
dg_part_sizes dg_extract_part(dg_arena *arena, dg_arena *scratch, dg_division *division, int part, dg_mesh *mesh);

// The same, but the arrays are left zero.
void dg_allocate_part(dg_arena *arena, dg_part_sizes sizes, dg_mesh *mesh);
