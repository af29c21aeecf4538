#include "evaluate/emitter.h"

#include <string.h>

#include "evaluate/linearity.h"
#include "products.h"

// What it costs, in steps, to emit one op of a kernel and one term of a map.
enum { OP_STEPS = 200, TERM_STEPS = 32 };

#define NO_FIELD ((MlirValue){NULL})

typedef struct {
  uintptr_t operation, space, faces;
  const void *subjects[2];
} key;

static key key_of(int operation, place at, const void *first, const void *second) {
  return (key){operation, (uintptr_t)at.space, at.faces, {first, second}};
}

builder next_op(emitter *out) {
  spend(out->work, OP_STEPS);
  return ir_at_end(out->body, here(out->work));
}

void check_field_shape(shape of, MlirLocation at) {
  if (!size_of(of)) fail(at, "a field cannot be an empty tensor, of shape %s", shape_spelling(of));
  if (size_of(of) > MAX_COMPONENTS)
    fail(at, "a field of shape %s has more than the limit of %d components", shape_spelling(of), MAX_COMPONENTS);
}

tensor field_tensor(workspace *work, MlirValue field, shape of, place at) {
  const tensor value = new_tensor(work, of, at);
  for (int i = 0; i < size_of(of); i++) value.terms[i] = term_input(&work->formula, field, i);
  return value;
}

static bool is_computed(const term *t) { return t->kind != TERM_CONSTANT && t->kind != TERM_INPUT; }

// Terms that are in fields already ------------------------------------------------------------------------------------

// A factor's field, where a product reads it; NULL for any other.
static const term *find_spread(emitter *out, const term *input, place at) {
  const space *product = at.space->domain;
  const char *home = site_of(input->field).space;
  if (!product->factors.count || !home ||
      find_space(mlirBlockGetParentOperation(out->body), home)->domain == product->name)
    return NULL;
  const key asked = key_of(OP_SPREAD, (place){product, false}, input->field.ptr, NULL);
  if (!TABLE_FIND(&out->results, asked)) {
    const builder next = next_op(out);
    *TABLE_SLOT(&out->results, asked) = (void *)spread_over(&next, input->field, product->name).ptr;
  }
  return term_input(&out->work->formula, (MlirValue){TABLE_FIND(&out->results, asked)}, input->component);
}

static const term *find_holder(emitter *out, const term *t, place at) {
  if (is_uniform(at)) return NULL;
  const space *domain = at.space->domain;
  if (t->kind == TERM_INPUT && at.faces && t->field.ptr == domain->boundary_code.ptr)
    return emit_geometry(out, GEOMETRY_BOUNDARY, at).terms[0];
  if (t->kind == TERM_INPUT) return find_spread(out, t, at);
  const key per_point = key_of(0, at, t, NULL), per_item = key_of(0, (place){domain, false}, t, NULL);
  const term *holder = TABLE_FIND(&out->holders, per_point);
  return holder ? holder : TABLE_FIND(&out->holders, per_item);
}

static void set_holder(emitter *out, const term *t, place at, const term *holder) {
  const key where = key_of(0, at, t, NULL);
  if (is_computed(t) && !TABLE_FIND(&out->holders, where)) *TABLE_SLOT(&out->holders, where) = (void *)holder;
}

// What `t` becomes once its operands have images; NULL, with the first that has none on the path, until then.
static const term *resolve_term(emitter *out, const term *t, place at, const table *images, term_list *path) {
  const term *holder = find_holder(out, t, at), *operands[3] = {0};
  if (holder || !is_computed(t)) return holder ? holder : t;
  for (int i = 0; i < term_infos[t->kind].arity; i++) {
    operands[i] = TABLE_FIND(images, t->operands[i]);
    if (operands[i]) continue;
    PUSH(*path, t->operands[i]);
    return NULL;
  }
  formula *in = &out->work->formula;
  const MlirLocation outer = in->location;
  in->location = t->location;
  const term *rebuilt = term_make(in, t->kind, operands);
  in->location = outer;
  holder = find_holder(out, rebuilt, at);
  return holder ? holder : rebuilt;
}

// The same values, read from fields wherever one holds them. Unlike rewrite_terms it stops at such a term, so a long
// chain of statements takes linear time.
static term_list resolve(emitter *out, term_list roots, place at) {
  term_list resolved = {0}, path = {0};
  table images = {0};
  EACH (root, roots) {
    if (!TABLE_FIND(&images, *root)) PUSH(path, *root);
    while (path.count) {
      const term *top = path.items[path.count - 1], *image = resolve_term(out, top, at, &images, &path);
      if (!image) continue;
      *TABLE_SLOT(&images, top) = (void *)image;
      path.count--;
      spend(out->work, TERM_STEPS);
    }
    PUSH(resolved, TABLE_FIND(&images, *root));
  }
  return resolved;
}

// The one field at this place that the terms, constants aside, are components of; or null.
static MlirValue sole_field(term_list terms, place at) {
  MlirValue field = NO_FIELD;
  EACH (t, terms) {
    if ((*t)->kind == TERM_CONSTANT) continue;
    if ((*t)->kind != TERM_INPUT || (field.ptr && field.ptr != (*t)->field.ptr)) return NO_FIELD;
    field = (*t)->field;
  }
  return field.ptr && same_site(site_of(field), site_at(at)) ? field : NO_FIELD;
}

static bool is_stored(MlirValue field) { return field.ptr && !is_view(kind_of(ir_definer(field))); }

// The stored field whose components are these terms, in order; or null.
static MlirValue exact_field(term_list terms, place at) {
  const MlirValue field = sole_field(terms, at);
  bool is_exact = is_stored(field) && components_of(field) == terms.count;
  for (int i = 0; is_exact && i < terms.count; i++)
    is_exact = terms.items[i]->kind == TERM_INPUT && terms.items[i]->component == i;
  return is_exact ? field : NO_FIELD;
}

// Names ---------------------------------------------------------------------------------------------------------------

static name_standing standing_of(const emitter *out, MlirValue field) {
  const name_standing *standing = TABLE_FIND(&out->standings, field);
  return standing ? *standing : NAMELESS;
}

// False if the field cannot have this name.
static bool give_name(emitter *out, MlirValue field, const char *name, name_standing standing) {
  if (!ir_definer(field).ptr) return false;
  if (standing_of(out, field) >= standing) return strcmp(name_of(field), name) == 0;
  *TABLE_SLOT(&out->standings, field) = memcpy(NEW(name_standing, 1), &standing, sizeof standing);
  set_name(field, name);
  return true;
}

static void grant_wish(emitter *out, MlirValue field, term_list terms) {
  const char *name = NULL;
  EACH (t, terms) {
    if (!is_computed(*t)) continue;
    const char *wish = TABLE_FIND(&out->wishes, *t);
    if (!wish || (name && wish != name)) return;
    name = wish;
  }
  if (name) give_name(out, field, name, NAME_IN_FUNCTION);
}

// Maps ----------------------------------------------------------------------------------------------------------------

// Some terms of a tensor, both as the program made them and as a map would compute them.
typedef struct {
  place at;
  term_list written, resolved;
} term_batch;

static term_batch batch_of(emitter *out, tensor value) {
  return (term_batch){value.place, terms_of(value), resolve(out, terms_of(value), value.place)};
}

static MlirValue emit_map(emitter *out, term_batch terms) {
  check_field_shape(vector_shape(terms.resolved.count), here(out->work));
  if (is_modal_place(terms.at)) require_linear(terms.resolved, terms.at, here(out->work));
  const builder at = next_op(out);
  const MlirValue field = build_single_map(&at, site_at(terms.at), terms.resolved);
  for (int i = 0; i < terms.resolved.count; i++) {
    const term *holder = term_input(&out->work->formula, field, i);
    set_holder(out, terms.written.items[i], terms.at, holder);
    set_holder(out, terms.resolved.items[i], terms.at, holder);
  }
  grant_wish(out, field, terms.written);
  return field;
}

static void **copy_slot(emitter *out, place at, term_list terms) {
  const key where = key_of(0, at, NULL, NULL);
  text bytes = {0};
  text_append(&bytes, &where, sizeof where);
  text_append(&bytes, terms.items, terms.count * sizeof *terms.items);
  return table_slot(&out->copies, bytes.bytes, bytes.length);
}

// A stored field with exactly these components.
static MlirValue materialize(emitter *out, term_batch terms) {
  MlirValue field = exact_field(terms.resolved, terms.at);
  if (!field.ptr) field.ptr = *copy_slot(out, terms.at, terms.resolved);
  if (field.ptr) return field;
  field = emit_map(out, terms);
  *copy_slot(out, terms.at, terms.resolved) = (void *)field.ptr;
  // Asked for again, they will resolve to this field's own components, mixed with constants.
  *copy_slot(out, terms.at, resolve(out, terms.written, terms.at)) = (void *)field.ptr;
  return field;
}

MlirValue emit_field(emitter *out, tensor value) { return materialize(out, batch_of(out, value)); }

// Adds a term of `from` to `to`, unless it has it. `seen` goes with `to`.
static void add_once(term_batch *to, table *seen, term_batch from, int index) {
  void **slot = TABLE_SLOT(seen, from.resolved.items[index]);
  if (*slot) return;
  *slot = seen;
  PUSH(to->written, from.written.items[index]);
  PUSH(to->resolved, from.resolved.items[index]);
}

static term_batch distinct_terms(term_batch from, bool only_computed) {
  term_batch distinct = {.at = from.at};
  table seen = {0};
  for (int i = 0; i < from.resolved.count; i++) {
    const term *t = from.resolved.items[i];
    if (only_computed ? is_computed(t) : t->kind != TERM_CONSTANT) add_once(&distinct, &seen, from, i);
  }
  return distinct;
}

// Operators -----------------------------------------------------------------------------------------------------------

// An operation is an op_kind, or one of these plus a reduce_kind or geometry_kind.
enum { REDUCTION = OP_KIND_COUNT, GEOMETRY = 2 * OP_KIND_COUNT };

// An operand that the operation does not have is null.
static MlirValue emit_once(emitter *out, int operation, MlirValue first, MlirValue second, int components, place onto) {
  const key asked = key_of(operation, onto, first.ptr, second.ptr);
  MlirValue result = {TABLE_FIND(&out->results, asked)};
  if (result.ptr) return result;
  const builder at = next_op(out);
  if (operation >= GEOMETRY)
    result = build_geometry(&at, operation - GEOMETRY, site_at(onto));
  else if (operation >= REDUCTION)
    result = build_reduce(&at, operation - REDUCTION, first, site_at(onto));
  else
    result = build_operator(&at, operation, (value_list){(MlirValue[]){first, second}, !!first.ptr + !!second.ptr},
                            field_type(site_at(onto), components));
  *TABLE_SLOT(&out->results, asked) = (void *)result.ptr;
  return result;
}

static tensor emit_on_whole(emitter *out, int operation, const tensor *operands, int count, shape result, place onto) {
  check_field_shape(result, here(out->work));
  const MlirValue first = count ? materialize(out, batch_of(out, operands[0])) : NO_FIELD;
  const MlirValue second = count > 1 ? materialize(out, batch_of(out, operands[1])) : NO_FIELD;
  return field_tensor(out->work, emit_once(out, operation, first, second, size_of(result), onto), result, onto);
}

tensor emit_operator(emitter *out, op_kind kind, const tensor *operands, int count, shape result, place onto) {
  return emit_on_whole(out, kind, operands, count, result, onto);
}

tensor emit_whole_reduction(emitter *out, reduce_kind kind, tensor operand, place onto) {
  return emit_on_whole(out, REDUCTION + (int)kind, &operand, 1, operand.shape, onto);
}

tensor emit_geometry(emitter *out, geometry_kind kind, place at) {
  const MlirValue field = emit_once(out, GEOMETRY + kind, NO_FIELD, NO_FIELD, 0, at);
  return field_tensor(out->work, field, vector_shape(components_of(field)), at);
}

typedef struct {
  int operation;
  place from, onto;
} transfer;

// Where the operator starts matters too: a term of per-item fields is the same term at every place.
static key image_key(transfer how, const term *t) {
  return key_of(2 * how.operation + how.from.faces, how.onto, t, how.from.space);
}

static const term *find_image(const emitter *out, transfer how, const term *t) {
  if (t->kind == TERM_CONSTANT) return t;
  if (t->kind == TERM_INPUT) {
    const site home = site_of(t->field);
    const bool stays_in_item = how.operation != OP_NEIGHBOR && !is_uniform(how.onto);
    if (!home.space || (stays_in_item && home.space == how.from.space->domain->name)) return t;
  }
  const key asked = image_key(how, t);
  return TABLE_FIND(&out->images, asked);
}

static void transfer_terms(emitter *out, transfer how, term_batch terms) {
  // Copying most of a field out of it costs more than carrying the rest along.
  MlirValue field = sole_field(terms.resolved, terms.at);
  if (is_stored(field) && 3 * terms.resolved.count >= 2 * (int64_t)components_of(field))
    terms.resolved = term_inputs(&out->work->formula, field);
  else
    field = materialize(out, terms);
  const MlirValue result = emit_once(out, how.operation, field, NO_FIELD, terms.resolved.count, how.onto);
  for (int i = 0; i < terms.resolved.count; i++) {
    const term *image = term_input(&out->work->formula, result, i);
    const key keys[] = {image_key(how, terms.resolved.items[i]),
                        image_key(how, term_input(&out->work->formula, field, i))};
    for (int k = 0; k < DG_COUNT(keys); k++) *TABLE_SLOT(&out->images, keys[k]) = (void *)image;
  }
}

static tensor emit_on_components(emitter *out, int operation, tensor operand, place onto) {
  const transfer how = {operation, operand.place, onto};
  const term_batch all = batch_of(out, operand);
  term_batch missing = {.at = all.at};
  table seen = {0};
  for (int i = 0; i < all.resolved.count; i++)
    if (!find_image(out, how, all.resolved.items[i])) add_once(&missing, &seen, all, i);
  if (missing.resolved.count) transfer_terms(out, how, missing);
  const tensor result = new_tensor(out->work, operand.shape, onto);
  for (int i = 0; i < all.resolved.count; i++) result.terms[i] = find_image(out, how, all.resolved.items[i]);
  return result;
}

tensor emit_transfer(emitter *out, op_kind kind, tensor operand, place onto) {
  return emit_on_components(out, kind, operand, onto);
}

tensor emit_extremum(emitter *out, reduce_kind kind, tensor operand, place onto) {
  return emit_on_components(out, REDUCTION + kind, operand, onto);
}

// Statements ----------------------------------------------------------------------------------------------------------

// The field that has these distinct terms and no others, in any order; or null.
static MlirValue covered_field(term_batch distinct) {
  const MlirValue field = sole_field(distinct.resolved, distinct.at);
  return field.ptr && components_of(field) == distinct.resolved.count ? field : NO_FIELD;
}

static void name_lazily(emitter *out, tensor value, const char *name) {
  const term_batch all = {value.place, terms_of(value), terms_of(value)};
  spend(out->work, TERM_STEPS * all.written.count);
  EACH (t, all.written) {
    if (is_computed(*t) && !TABLE_FIND(&out->wishes, *t)) *TABLE_SLOT(&out->wishes, *t) = (void *)name;
  }
  const MlirValue field = covered_field(distinct_terms(all, false));
  if (field.ptr) give_name(out, field, name, NAME_IN_FUNCTION);
}

// The value with the terms of `some` read from `field`, which holds them in that order.
static tensor read_back(emitter *out, tensor value, term_batch all, term_batch some, MlirValue field) {
  table holders = {0};
  for (int i = 0; i < some.resolved.count; i++)
    *TABLE_SLOT(&holders, some.resolved.items[i]) = (void *)term_input(&out->work->formula, field, i);
  const tensor result = new_tensor(out->work, value.shape, value.place);
  for (int i = 0; i < all.resolved.count; i++) {
    const term *holder = TABLE_FIND(&holders, all.resolved.items[i]);
    result.terms[i] = holder ? holder : all.resolved.items[i];
  }
  return result;
}

// Work on reals stays lazy, so only what a reduction gives can take a name.
static void name_reduction(emitter *out, tensor value, const char *name, name_standing standing) {
  const MlirValue field = exact_field(terms_of(value), value.place);
  if (field.ptr) give_name(out, field, name, standing);
}

tensor emit_let(emitter *out, tensor value, const char *name, name_standing standing) {
  if (is_uniform(value.place) && standing != NAME_IN_FUNCTION) name_reduction(out, value, name, standing);
  if (value.is_truth || !can_hold_field(value.place)) return value;
  if (standing == NAME_IN_FUNCTION) {
    name_lazily(out, value, name);
    return value;
  }
  // A schedule speaks of the whole value, so it needs a stored field with that name even if nothing is computed.
  const bool is_scheduled = standing == NAME_IN_SCHEDULE;
  const term_batch all = batch_of(out, value), distinct = distinct_terms(all, false);
  MlirValue field = covered_field(distinct);
  const bool is_named = field.ptr && (!is_scheduled || is_stored(field)) && give_name(out, field, name, standing);
  const term_batch some = is_named ? (term_batch){0} : is_scheduled ? distinct : distinct_terms(all, true);
  if (some.resolved.count) {
    field = emit_map(out, some);
    give_name(out, field, name, standing);
  }
  return read_back(out, value, all, some, field);
}

// An operator's result can be written straight into the first variable that is given it.
static bool is_fresh(const emitter *out, MlirValue field) {
  const op_kind kind = field.ptr ? kind_of(ir_definer(field)) : OP_OTHER;
  return (is_element_operator(kind) || kind == OP_REDUCE || kind == OP_CALL || kind == OP_RECURRENCE) &&
         !TABLE_FIND(&out->claimed, field);
}

tensor emit_assignment(emitter *out, tensor value, const char *name, name_standing standing) {
  const term_batch all = batch_of(out, value);
  MlirValue field = exact_field(all.resolved, all.at);
  if (!is_fresh(out, field) || (!give_name(out, field, name, standing) && standing == NAME_IN_SCHEDULE)) {
    field = emit_map(out, all);
    give_name(out, field, name, standing);
  }
  *TABLE_SLOT(&out->claimed, field) = out;
  return field_tensor(out->work, field, value.shape, value.place);
}

MlirValue emit_result(emitter *out, tensor value, const char *name) {
  const MlirValue field = exact_field(terms_of(value), value.place);
  return field.ptr ? field : emit_assignment(out, value, name, NAME_IN_KERNEL).terms[0]->field;
}
