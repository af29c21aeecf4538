// Finds the faces or elements that have the same vertices.
#pragma once

#include "base/arena.h"

// Sets of nodes, each sorted and then padded to `width` members.
typedef struct {
  int width;
  int64_t count;
  int64_t *nodes; // [set][width]
} dg_node_sets;

dg_node_sets dg_node_sets_create(dg_arena *arena, int width, int64_t capacity);
void dg_add_node_set(dg_node_sets *sets, const int64_t *nodes, int count);

// For each set, the first that is equal to it: itself, if no earlier one is. All nodes are below `node_count`.
int64_t *dg_first_alike(dg_arena *arena, dg_node_sets sets, int64_t node_count);
