// Indices and slices, as in NumPy, except that a slice out of range is an error too.
#include "evaluate/evaluator.h"

// In a loop over levels, an index that would be a constant if the loop were unrolled must mean what it would then.
static bool depends_on_data(const evaluator *e, operand index) {
  const tensor value = index.value.tensor;
  if (index.value.kind != OBJECT_TENSOR || value.shape.rank || value.is_truth || is_known(value)) return false;
  return !(e->trial && is_uniform(value.place) && may_be_known_in_some_turn(e->trial, value.terms[0]));
}

void require_fixed(free_axes along) {
  EACH (each, along) fail(each->index.at, "this index must be known at compile time, but it depends on the data");
}

static stride evaluate_position(evaluator *e, const expression *node, shape of, int axis, free_axes *free) {
  const int extent = of.extents[axis];
  const operand given = evaluate(e, node);
  if (depends_on_data(e, given)) {
    if (!extent) fail(node->at, "any index is out of range for an axis of length 0");
    PUSH(*free, (free_axis){given, extent, size_of(axes_of(of, axis + 1, of.rank))});
    return (stride){0, 1, 1, false};
  }
  const int64_t index = as_integer(given, "an index");
  if (index < -extent || index >= extent)
    fail(node->at, "index %lld is out of range for an axis of length %d", (long long)index, extent);
  return (stride){index < 0 ? index + extent : index, 1, 1, false};
}

static int evaluate_bound(evaluator *e, const expression *node, int extent, int64_t step, int otherwise) {
  if (!node) return otherwise;
  const int64_t bound = as_integer(evaluate(e, node), "a slice's bound");
  if (bound < -extent || bound > extent)
    fail(node->at, "the bound %lld is out of range for an axis of length %d", (long long)bound, extent);
  return bound < 0 ? bound + extent : DG_MIN(bound, extent - (step < 0));
}

static stride evaluate_slice(evaluator *e, const expression *node, int extent) {
  const int64_t step = node->slice.step ? as_integer(evaluate(e, node->slice.step), "a slice's step") : 1;
  if (!step) fail(node->at, "a slice's step cannot be zero");
  const int start = evaluate_bound(e, node->slice.start, extent, step, step > 0 ? 0 : extent - 1);
  const int stop = evaluate_bound(e, node->slice.stop, extent, step, step > 0 ? extent : -1);
  const int count = step > 0 ? dg_ceil_div(stop - start, step) : dg_ceil_div(start - stop, -step);
  return (stride){start, count > 1 ? step : 1, DG_MAX(count, 0), true};
}

static selection evaluate_subscripts(evaluator *e, const expression *node, shape of, free_axes *free) {
  const expression_list subscripts = node->index.subscripts;
  if (!of.rank) fail(subscripts.items[0]->at, "a scalar cannot be indexed");
  if (subscripts.count > of.rank)
    fail(subscripts.items[of.rank]->at, "too many indices for a %s tensor", shape_spelling(of));
  stride strides[MAX_RANK];
  for (int axis = 0; axis < subscripts.count; axis++) {
    const expression *subscript = subscripts.items[axis];
    strides[axis] = subscript->kind == EXPRESSION_SLICE ? evaluate_slice(e, subscript, of.extents[axis])
                                                        : evaluate_position(e, subscript, of, axis, free);
  }
  return select_entries(work_at(e, node->at), of, strides, subscripts.count);
}

variable_part whole_of(const evaluator *e, variable *whole, MlirLocation at) {
  return (variable_part){whole, select_entries(work_at(e, at), whole->value.shape, NULL, 0), true, at};
}

static variable *variable_named(const evaluator *e, const expression *node) {
  return node->kind == EXPRESSION_NAME ? look_up(e->scope, (identifier){node->name, node->at})->variable : NULL;
}

static variable_part part_of_part(evaluator *e, const expression *node, variable_part outer) {
  free_axes free = {0};
  const int *offsets = outer.entries.offsets;
  const selection inner = evaluate_subscripts(e, node, outer.entries.shape, &free);
  for (int i = 0; i < size_of(inner.shape); i++) inner.offsets[i] = offsets[inner.offsets[i]];
  EACH (each, free) {
    if (each->extent > 1 && size_of(inner.shape)) each->spacing = offsets[each->spacing] - offsets[0];
    PUSH(outer.free, *each);
  }
  return (variable_part){outer.of, inner, false, node->at, outer.free};
}

variable_part find_variable_part(evaluator *e, const expression *node) {
  if (e->trial && is_level_call(e, node)) return find_level_part(e, node);
  const bool is_indexed = node->kind == EXPRESSION_INDEX;
  variable *named = variable_named(e, is_indexed ? node->index.base : node);
  if (!is_indexed) return named ? whole_of(e, named, node->at) : (variable_part){0};
  variable_part part = {named, .at = node->at};
  if (named) {
    part.entries = evaluate_subscripts(e, node, named->value.shape, &part.free);
    return part;
  }

  deepen(e, node->at);
  const variable_part outer = find_variable_part(e, node->index.base);
  e->nesting--;
  return outer.of ? part_of_part(e, node, outer) : outer;
}

static object index_list(evaluator *e, const expression *node, object_list list) {
  free_axes free = {0};
  const selection chosen = evaluate_subscripts(e, node, vector_shape(list.count), &free);
  require_fixed(free);
  if (!chosen.shape.rank) return list.items[chosen.offsets[0]];
  object_list items = {0};
  spend(e->work, 16 * (int64_t)size_of(chosen.shape));
  for (int i = 0; i < size_of(chosen.shape); i++) PUSH(items, list.items[chosen.offsets[i]]);
  return (object){OBJECT_LIST, .list = items};
}

// In a trial, the first subscript of some reals may follow the turn.
static tensor index_tensor(evaluator *e, const expression *node, tensor base) {
  expression rest = *node;
  const expression *first = node->index.subscripts.items[0];
  if (e->trial && first->kind != EXPRESSION_SLICE && is_uniform(base.place) &&
      pick_row_by_turn(e, &base, evaluate(e, first)))
    rest.index.subscripts.items++, rest.index.subscripts.count--;
  if (!rest.index.subscripts.count) return base;
  free_axes free = {0};
  const selection chosen = evaluate_subscripts(e, &rest, base.shape, &free);
  return free.count ? look_up_entries(e->work, base, chosen, free) : gather(e->work, base, chosen);
}

object evaluate_index(evaluator *e, const expression *node) {
  // Only the entries that are read need to have been written.
  const variable_part part = find_variable_part(e, node);
  if (part.of) return tensor_object(read_part(e, part));
  const object base = evaluate(e, node->index.base).value;
  if (base.kind == OBJECT_LIST) return index_list(e, node, base.list);
  if (base.kind != OBJECT_TENSOR) fail(node->at, "%s cannot be indexed", describe(base));
  return tensor_object(index_tensor(e, node, base.tensor));
}
