#include "emit/linearity.h"

static bool is_among(const table *modal, const term *t) { return TABLE_FIND(modal, t); }

// Zero is a field of every space, and so is what linear work makes of it, as of a `var` that has no value yet.
static bool is_zero(const table *zeros, const term *t) {
  const term *const *operands = t->operands;
  switch (t->kind) {
  case TERM_NEG:
  case TERM_DIV: return is_among(zeros, operands[0]);
  case TERM_MUL: return is_among(zeros, operands[0]) || is_among(zeros, operands[1]);
  case TERM_FMA: return (is_among(zeros, operands[0]) || is_among(zeros, operands[1])) && is_among(zeros, operands[2]);
  case TERM_SELECT: operands++; // fallthrough
  case TERM_ADD:
  case TERM_SUB: return is_among(zeros, operands[0]) && is_among(zeros, operands[1]);
  default: return is_constant(t, 0) && !t->is_truth;
  }
}

typedef struct {
  table modal, zeros;
} linear_terms;

static bool is_modal_or_zero(const linear_terms *known, const term *t) {
  return is_among(&known->modal, t) || is_among(&known->zeros, t);
}

_Noreturn static void refuse_constant(MlirLocation at, const char *space) {
  fail(at, "a number or a per-item value is not a modal field; project(..., %s) makes it one", space);
}

// For an operation with at least one modal operand.
static void check_operation(const linear_terms *known, const term *t, const char *space) {
  const table *modal = &known->modal;
  const term *const *operands = t->operands;
  switch (t->kind) {
  case TERM_NEG: return;
  case TERM_SELECT: operands++; // fallthrough
  case TERM_ADD:
  case TERM_SUB:
    if (!is_modal_or_zero(known, operands[0]) || !is_modal_or_zero(known, operands[1]))
      refuse_constant(t->location, space);
    return;
  case TERM_FMA:
    if (!is_modal_or_zero(known, operands[2]) ||
        !(is_modal_or_zero(known, operands[0]) || is_modal_or_zero(known, operands[1])))
      refuse_constant(t->location, space);
    // fallthrough
  case TERM_MUL:
    if (!is_among(modal, operands[0]) || !is_among(modal, operands[1])) return;
    fail(t->location, "modal fields do not multiply mode by mode; use weak_product(a, b), or interp(...) them at the "
                      "points of a quadrature");
  case TERM_DIV:
    if (!is_among(modal, operands[1])) return;
    fail(t->location, "cannot divide by a modal field mode by mode; use weak_quotient(f, a), the inverse of "
                      "weak_product, or interp(...) it at the points of a quadrature");
  default:
    fail(t->location, "modal fields only add, and scale by per-item values; for anything else use weak_product, or "
                      "interp(...) them at the points of a quadrature");
  }
}

// A face's normal and side are the same all over it.
static bool is_modal_input(const term *t, place at) {
  return t->kind == TERM_INPUT && site_of(t->field).space == at.space->name &&
         kind_of(ir_definer(t->field)) != OP_GEOMETRY;
}

bool reads_modes(term_list roots, place at) {
  EACH (each, terms_in_order(roots))
    if (is_modal_input(*each, at)) return true;
  return false;
}

void require_linear(term_list roots, place at, MlirLocation statement) {
  const char *space = place_spelling(at);
  linear_terms known = {0};
  EACH (each, terms_in_order(roots)) {
    const term *t = *each;
    bool varies = is_modal_input(t, at);
    for (int i = 0; i < term_infos[t->kind].arity; i++) varies |= is_among(&known.modal, t->operands[i]);
    if (!varies && is_zero(&known.zeros, t)) *TABLE_SLOT(&known.zeros, t) = &known;
    if (!varies) continue;
    if (t->kind != TERM_INPUT) check_operation(&known, t, space);
    *TABLE_SLOT(&known.modal, t) = &known;
  }
  EACH (root, roots)
    if (!is_modal_or_zero(&known, *root)) refuse_constant(statement, space);
}
