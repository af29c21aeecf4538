// Tarjan's algorithm, without recursion.
#include "graphs/strong_components.h"

typedef struct {
  const int_list *edges;
  int *found_at, *lowest, *next_edge, *component; // the first and the last count from 1
  int_list path, open;
  int time, components;
} search;

static void enter(search *self, int node) {
  self->found_at[node] = self->lowest[node] = ++self->time;
  PUSH(self->path, node);
  PUSH(self->open, node);
}

static void leave(search *self, int node) {
  self->path.count--;
  if (self->lowest[node] < self->found_at[node]) {
    const int parent = self->path.items[self->path.count - 1];
    self->lowest[parent] = DG_MIN(self->lowest[parent], self->lowest[node]);
    return;
  }
  self->components++;
  while (!self->component[node]) self->component[self->open.items[--self->open.count]] = self->components;
}

static void explore(search *self, int root) {
  for (enter(self, root); self->path.count;) {
    const int node = self->path.items[self->path.count - 1];
    if (self->next_edge[node] == self->edges[node].count) {
      leave(self, node);
      continue;
    }
    const int next = self->edges[node].items[self->next_edge[node]++];
    if (!self->found_at[next])
      enter(self, next);
    else if (!self->component[next])
      self->lowest[node] = DG_MIN(self->lowest[node], self->found_at[next]);
  }
}

int *strong_components(const int_list *edges, int nodes) {
  search self = {edges, NEW(int, nodes), NEW(int, nodes), NEW(int, nodes), NEW(int, nodes)};
  for (int root = 0; root < nodes; root++)
    if (!self.found_at[root]) explore(&self, root);
  for (int node = 0; node < nodes; node++) self.component[node]--;
  return self.component;
}
