// The cheapest cut of a directed graph between a source and a sink.
#pragma once

#include <stdbool.h>

#include "support/memory.h"

enum { CUT_SOURCE, CUT_SINK };
#define UNCUTTABLE (INT64_MAX / 4)

typedef struct {
  int to, next; // the next edge from the same node, or -1; edges 2k and 2k + 1 are each other's reverse
  int64_t capacity;
} cut_edge;

typedef struct {
  int_list first_edges;
  LIST(cut_edge) edges;
} cut_graph;

cut_graph cut_graph_create(void);
int cut_add_node(cut_graph *graph);
void cut_add_edge(cut_graph *graph, int from, int to, int64_t capacity);

// [node]: whether it is on the source's side. Of equally cheap cuts, this has the smallest such side.
const bool *cut_solve(cut_graph *graph);
