// Edmonds and Karp: push flow along shortest paths until the sink is out of reach.
#include "graphs/min_cut.h"

#include <assert.h>
#include <string.h>

cut_graph cut_graph_create(void) {
  cut_graph graph = {0};
  cut_add_node(&graph);
  cut_add_node(&graph);
  return graph;
}

int cut_add_node(cut_graph *graph) {
  PUSH(graph->first_edges, -1);
  return (int)graph->first_edges.count - 1;
}

static void add_arc(cut_graph *graph, int from, int to, int64_t capacity) {
  PUSH(graph->edges, (cut_edge){to, graph->first_edges.items[from], capacity});
  graph->first_edges.items[from] = (int)graph->edges.count - 1;
}

void cut_add_edge(cut_graph *graph, int from, int to, int64_t capacity) {
  if (from == to || from == CUT_SINK || to == CUT_SOURCE) return;
  add_arc(graph, from, to, capacity);
  add_arc(graph, to, from, 0);
}

static void search(const cut_graph *graph, bool *reached, int *arrived_by, int *queue) {
  memset(reached, 0, graph->first_edges.count * sizeof *reached);
  reached[queue[0] = CUT_SOURCE] = true;
  for (int head = 0, tail = 1; head < tail && !reached[CUT_SINK]; head++)
    for (int e = graph->first_edges.items[queue[head]]; e >= 0; e = graph->edges.items[e].next) {
      const cut_edge *edge = &graph->edges.items[e];
      if (!edge->capacity || reached[edge->to]) continue;
      reached[edge->to] = true;
      arrived_by[edge->to] = e;
      queue[tail++] = edge->to;
    }
}

const bool *cut_solve(cut_graph *graph) {
  bool *reached = NEW(bool, graph->first_edges.count);
  int *arrived_by = NEW(int, graph->first_edges.count), *queue = NEW(int, graph->first_edges.count);
  cut_edge *edges = graph->edges.items;
  for (search(graph, reached, arrived_by, queue); reached[CUT_SINK]; search(graph, reached, arrived_by, queue)) {
    int64_t flow = UNCUTTABLE;
    for (int node = CUT_SINK; node != CUT_SOURCE; node = edges[arrived_by[node] ^ 1].to)
      flow = DG_MIN(flow, edges[arrived_by[node]].capacity);
    assert(flow < UNCUTTABLE / 2 && "no cut is allowed");
    for (int node = CUT_SINK; node != CUT_SOURCE; node = edges[arrived_by[node] ^ 1].to) {
      edges[arrived_by[node]].capacity -= flow;
      edges[arrived_by[node] ^ 1].capacity += flow;
    }
  }
  return reached;
}
