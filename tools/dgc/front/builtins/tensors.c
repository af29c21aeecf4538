// Making, rearranging and reducing the tensor at a point, as NumPy does.
#include "builtins/arithmetic.h"
#include "builtins/builtins.h"
#include "input/source.h"
#include "load/load.h"

static object length(const call *c) {
  return tensor_object(number_tensor(c->work, count_items(c->arguments[0], c->name)));
}

whole_range read_range(const operand *arguments, int count) {
  if (count > 3) fail(arguments[3].at, "too many arguments: range(start, stop, step) takes at most 3");
  int64_t bounds[3] = {0, 0, 1};
  for (int i = 0; i < count; i++) bounds[count == 1 ? 1 : i] = as_integer(arguments[i], "an argument of 'range'");
  const int64_t start = bounds[0], stop = bounds[1], step = bounds[2];
  if (!step) fail(arguments[2].at, "the step of 'range' cannot be zero");
  return (whole_range){start, step,
                       DG_MAX(0, step > 0 ? dg_ceil_div(stop - start, step) : dg_ceil_div(start - stop, -step))};
}

tensor range_tensor(workspace *work, whole_range numbers) {
  const tensor result = new_tensor(work, add_axis(work, SCALAR, numbers.count), UNIFORM);
  for (int i = 0; i < numbers.count; i++)
    result.terms[i] = term_constant(&work->formula, numbers.start + i * numbers.step);
  return result;
}

static object range(const call *c) { return tensor_object(range_tensor(c->work, read_range(c->arguments, c->count))); }

// From argument `first` on: extents, or one list of them.
static shape shape_argument(const call *c, int first) {
  const operand head = c->arguments[first];
  const bool is_list = c->count == first + 1 && head.value.kind == OBJECT_TENSOR && head.value.tensor.shape.rank;
  shape extents = SCALAR;
  for (int i = 0; i < (is_list ? count_items(head, c->name) : c->count - first); i++) {
    const operand extent = is_list ? (operand){item_of(head.value, i), head.at} : c->arguments[first + i];
    extents = add_axis(c->work, extents, as_integer_in(extent, "an extent", 0, MAX_ENTRIES));
  }
  return extents;
}

static object filled(const call *c) {
  return tensor_object(filled_tensor(c->work, shape_argument(c, 0), number_tensor(c->work, c->variant)));
}

static object reshape(const call *c) {
  tensor value = as_tensor(c->arguments[0], c->name);
  const shape wanted = shape_argument(c, 1);
  if (size_of(wanted) != size_of(value.shape))
    fail(c->at, "cannot reshape %s to %s", describe_tensor(value), shape_spelling(wanted));
  value.shape = wanted;
  return tensor_object(value);
}

static object transpose(const call *c) {
  const tensor value = as_tensor(c->arguments[0], c->name);
  const int rank = value.shape.rank, size = size_of(value.shape);
  selection reversed = {{rank, {0}}, NEW(int, size)};
  for (int axis = 0; axis < rank; axis++) reversed.shape.extents[axis] = value.shape.extents[rank - 1 - axis];
  for (int i = 0; i < size; i++) {
    for (int axis = 0, rest = i; axis < rank; rest /= value.shape.extents[axis++])
      reversed.offsets[i] = reversed.offsets[i] * value.shape.extents[axis] + rest % value.shape.extents[axis];
  }
  return tensor_object(gather(c->work, value, reversed));
}

static const term *neutral_element(const call *c) {
  formula *in = &c->work->formula;
  if (c->variant == TERM_AND || c->variant == TERM_OR) return term_truth(in, c->variant == TERM_AND);
  if (c->variant == TERM_ADD || c->variant == TERM_MUL) return term_constant(in, c->variant == TERM_MUL);
  fail(c->arguments[0].at, "'%s' of an empty tensor has no value", c->name);
}

// Combines the entries along the axes from `first` up to `end`.
static tensor fold_axes(const call *c, tensor value, int first, int end) {
  const shape slow = axes_of(value.shape, 0, first), fast = axes_of(value.shape, end, value.shape.rank);
  const int count = size_of(axes_of(value.shape, first, end)), spacing = size_of(fast);
  tensor result = new_tensor(c->work, join_shapes(c->work, slow, fast), value.place);
  result.is_truth = c->variant == TERM_AND || c->variant == TERM_OR;
  for (int i = 0; i < size_of(result.shape); i++) {
    const int start = i / spacing * count * spacing + i % spacing;
    const term *total = count ? value.terms[start] : neutral_element(c);
    for (int k = 1; k < count; k++)
      total = term_binary(&c->work->formula, c->variant, total, value.terms[start + k * spacing]);
    result.terms[i] = total;
    spend(c->work, count);
  }
  return result;
}

static object fold(const call *c) {
  const tensor value = as_tensor(c->arguments[0], c->name);
  (c->variant == TERM_AND || c->variant == TERM_OR ? require_truths : require_reals)(value, c->name,
                                                                                     c->arguments[0].at);
  const int rank = value.shape.rank;
  if (!is_given(c->arguments[1])) return tensor_object(fold_axes(c, value, 0, rank));
  if (!rank) fail(c->arguments[1].at, "a scalar has no axes");
  const int axis = (as_integer_in(c->arguments[1], "the axis", -rank, rank - 1) + rank) % rank;
  return tensor_object(fold_axes(c, value, axis, axis + 1));
}

// Of one tensor's entries, or entry by entry of several.
static object extremum(const call *c) {
  tensor result = real_argument(c, 0);
  if (c->count == 1) return tensor_object(fold_axes(c, result, 0, result.shape.rank));
  for (int i = 1; i < c->count; i++)
    result = elementwise(c->work, c->name, single_term, c->variant, (tensor[]){result, real_argument(c, i)}, 2);
  return tensor_object(result);
}

static object load(const call *c) {
  const operand name = c->arguments[0];
  if (name.value.kind != OBJECT_STRING) fail_needing(name, c->name, "a file's name in double quotes");
  const number_array loaded = load_array(c->work, join_path(source_of(name.at)->directory, name.value.string));
  return tensor_object(constant_tensor(c->work, loaded.shape, loaded.entries));
}

const builtin tensor_builtins[] = {
    {"len", length, {"x"}, 1, 0},
    {"range", range, {0}, 1, 0},
    {"zeros", filled, {0}, 1, 0},
    {"ones", filled, {0}, 1, 1},
    {"reshape", reshape, {0}, 2, 0},
    {"transpose", transpose, {"x"}, 1, 0},
    {"sum", fold, {"x", "axis"}, 1, TERM_ADD},
    {"prod", fold, {"x", "axis"}, 1, TERM_MUL},
    {"all", fold, {"x", "axis"}, 1, TERM_AND},
    {"any", fold, {"x", "axis"}, 1, TERM_OR},
    {"min", extremum, {0}, 1, TERM_MIN},
    {"max", extremum, {0}, 1, TERM_MAX},
    {"load", load, {"path"}, 1, 0},
    {0},
};
