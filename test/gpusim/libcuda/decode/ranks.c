// Decides where a divided warp comes together again. The part at the lowest rank always runs first, and ranks are the
// postorder of a depth-first search backwards from the exits. An instruction then outranks all that it post-dominates,
// so lanes wait there for the rest, however the blocks were laid out. Callees come first, and rank below their callers.
//
// Results do not depend on this. How lanes group into memory requests does, and so does speed.
#include "decode/decoder.h"

typedef struct {
  DG_LIST(int) predecessors; // those the search has yet to follow
  bool is_reached;
} node;

static bool leaves_function(const instruction *in) {
  return in->action == DO_EXIT || in->action == DO_RETURN || in->action == DO_TRAP;
}

static node *reverse_graph(dg_arena *arena, const program *p) {
  node *nodes = DG_NEW(arena, node, p->code.count);
  for (int pc = 0; pc < p->code.count; pc++) {
    const instruction *in = &p->code.items[pc];
    if (in->action == DO_BRANCH) DG_PUSH(arena, nodes[in->target].predecessors, pc);
    const bool falls_through = in->guard != ROW_NONE || !(in->action == DO_BRANCH || leaves_function(in));
    if (falls_through) DG_PUSH(arena, nodes[pc + 1].predecessors, pc);
  }
  return nodes;
}

void assign_ranks(dg_arena *arena, program *p) {
  node *nodes = reverse_graph(arena, p);
  int *stack = DG_NEW(arena, int, p->code.count), rank = 0;
  for (int root = 0; root < p->code.count; root++) {
    if (!leaves_function(&p->code.items[root]) || nodes[root].is_reached) continue;
    nodes[root].is_reached = true;
    stack[0] = root;
    for (int depth = 1; depth;) {
      node *top = &nodes[stack[depth - 1]];
      if (!top->predecessors.count) {
        p->code.items[stack[--depth]].rank = ++rank;
        continue;
      }
      const int next = top->predecessors.items[--top->predecessors.count];
      if (!nodes[next].is_reached) stack[depth++] = next;
      nodes[next].is_reached = true;
    }
  }
}
