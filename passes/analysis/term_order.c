#include "analysis/term_order.h"

#include <limits.h>
#include <string.h>

// Outputs -------------------------------------------------------------------------------------------------------------

static const term *output_at(output_list outputs, output_place place) {
  return outputs.items[place.result].items[place.component];
}

place_list interleaved_outputs(output_list outputs) {
  const int64_t total = all_terms(outputs).count;
  place_list places = {0};
  for (int c = 0; places.count < total; c++)
    for (int r = 0; r < outputs.count; r++)
      if (c < outputs.items[r].count) PUSH(places, (output_place){r, c});
  return places;
}

table places_of_terms(output_list outputs) {
  table places = {0};
  for (int r = 0; r < outputs.count; r++)
    for (int c = 0; c < outputs.items[r].count; c++) {
      void **known = TABLE_SLOT(&places, outputs.items[r].items[c]);
      if (!*known) *known = NEW(place_list, 1);
      PUSH(*(place_list *)*known, (output_place){r, c});
    }
  return places;
}

typedef struct {
  bool is_output, is_done;
  int uses; // by terms that are not done
} term_state;

// How far a body has got. An output takes no register, since it is stored at once.
typedef struct {
  term_state *states; // [id]
  int ids, registers;
  int waiting, spilled, outputs_done;
} progress;

static progress start_of_body(term_list roots, term_list order, int registers) {
  progress at = {.registers = registers};
  EACH (root, roots) at.ids = DG_MAX(at.ids, (*root)->id + 1);
  at.states = NEW(term_state, at.ids);
  EACH (root, roots) at.states[(*root)->id].is_output = true;
  EACH (each, order)
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++) at.states[(*each)->operands[i]->id].uses++;
  return at;
}

static void complete(progress *at, const term *t) {
  term_state *own = &at->states[t->id];
  if (is_leaf(t) || own->is_done) return;
  const int arity = term_infos[t->kind].arity;
  for (int i = 0; i < arity; i++) complete(at, t->operands[i]);
  int change = !own->is_output;
  for (int i = 0; i < arity; i++) {
    term_state *operand = &at->states[t->operands[i]->id];
    change -= --operand->uses == 0 && operand->is_done && !operand->is_output;
  }
  own->is_done = true;
  at->outputs_done += own->is_output;
  at->waiting += change;
  at->spilled += change > 0 && at->waiting > at->registers;
}

// Of the outputs that need no other: the first, or the one that leaves the fewest values waiting.
static output_place *next_output(output_list outputs, place_list left, const progress *at, bool is_greedy,
                                 term_state *room) {
  output_place *best = left.items;
  int least = INT_MAX;
  EACH (place, left) {
    progress trial = *at;
    trial.states = memcpy(room, at->states, at->ids * sizeof *room);
    complete(&trial, output_at(outputs, *place));
    if (trial.outputs_done > at->outputs_done + 1) continue;
    if (!is_greedy) return place;
    if (trial.waiting < least) best = place, least = trial.waiting;
  }
  return best;
}

static place_list order_outputs(output_list outputs, progress *at, bool is_greedy) {
  const place_list places = interleaved_outputs(outputs);
  term_state *room = NEW(term_state, at->ids);
  for (place_list left = places; left.count; left.items++, left.count--) {
    const output_place *next = next_output(outputs, left, at, is_greedy, room), chosen = *next;
    memmove(left.items + 1, left.items, (next - left.items) * sizeof *next);
    left.items[0] = chosen;
    complete(at, output_at(outputs, chosen));
  }
  return places;
}

place_list outputs_in_frugal_order(output_list outputs, int registers) {
  enum { MOST_OUTPUTS = 100, MOST_TERMS = 3000 }; // the search is quadratic in the first, and recurses over the second
  const term_list roots = all_terms(outputs), order = terms_in_order(roots);
  if (roots.count > MOST_OUTPUTS || order.count > MOST_TERMS) return interleaved_outputs(outputs);
  progress in_turn = start_of_body(roots, order, registers), greedy = start_of_body(roots, order, registers);
  const place_list places[] = {order_outputs(outputs, &in_turn, false), order_outputs(outputs, &greedy, true)};
  return places[greedy.spilled < in_turn.spilled];
}

// Terms ---------------------------------------------------------------------------------------------------------------

// Sethi and Ullman's count of the values that a term holds at once, as if it shared none; and its height.
typedef struct {
  int values, height;
} need;

static bool is_needier(const void *needs, const term *first, const term *second) {
  const need *a = TABLE_FIND(needs, first), *b = TABLE_FIND(needs, second);
  return a->values != b->values ? a->values > b->values : a->height > b->height;
}

static table needs_of(term_list order) {
  table needs = {0};
  EACH (each, order) {
    need *own = NEW(need, 1);
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++) {
      const need *operand = TABLE_FIND(&needs, (*each)->operands[i]);
      own->values = operand->values == own->values ? own->values + 1 : DG_MAX(own->values, operand->values);
      own->height = DG_MAX(own->height, operand->height + 1);
    }
    *TABLE_SLOT(&needs, *each) = own;
  }
  return needs;
}

// Depth first, and the neediest operand first. So a long sum takes up each addend as it comes, whichever way it leans.
term_list terms_in_emission_order(output_list outputs) {
  term_list roots = {0};
  EACH (place, interleaved_outputs(outputs)) PUSH(roots, output_at(outputs, *place));
  const term_list all = terms_in_order(roots);
  const table needs = needs_of(all), uses = count_uses(all, (term_list){0});
  term_list last = {0}; // the others come when they are needed
  EACH (root, roots)
    if (!use_count(&uses, *root)) PUSH(last, *root);
  return walk_terms(last, is_needier, &needs);
}
