// What the emitter's files share: finding the fields that hold terms, and making maps of the terms that none holds.
#pragma once

#include "emit/emitter.h"

// What it costs, in steps, to emit one op of a kernel and one term of a map.
enum { OP_STEPS = 200, TERM_STEPS = 32 };

#define NO_FIELD ((MlirValue){NULL})

typedef struct {
  uintptr_t operation, space, faces;
  const void *subjects[2];
} key;

static inline key key_of(int operation, place at, const void *first, const void *second) {
  return (key){operation, (uintptr_t)at.space, at.faces, {first, second}};
}

static inline bool is_computed(const term *t) { return t->kind != TERM_CONSTANT && t->kind != TERM_INPUT; }
static inline bool is_stored(MlirValue field) { return field.ptr && !is_view(kind_of(ir_definer(field))); }

// The one field at this place that the terms, constants aside, are components of; or null.
MlirValue sole_field(term_list terms, place at);

// The stored field whose components are these terms, in order; or null.
MlirValue exact_field(term_list terms, place at);

// Some terms of a tensor, both as the program made them and as a map would compute them.
typedef struct {
  place at;
  term_list written, resolved;
} term_batch;

term_batch batch_of(emitter *out, tensor value);

// Adds a term of `from` to `to`, unless it has it. `seen` goes with `to`.
void add_once(term_batch *to, table *seen, term_batch from, int index);

// A stored field with exactly these components: a new map, or any that has them.
MlirValue emit_new_map(emitter *out, term_batch terms);
MlirValue materialize(emitter *out, term_batch terms);

// Names a new field after the lazy `let` that all its computed terms belong to, if there is one.
void grant_wish(emitter *out, MlirValue field, term_list terms);
