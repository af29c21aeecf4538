// Describing spaces, and asking about them.
#include "builtins/builtins.h"
#include "builtins/modal.h"

object recipe_object(space_info given) { return (object){OBJECT_RECIPE, .recipe = COPY(given)}; }

static void add_sets(space_list *sets, operand given) {
  const object value = given.value;
  const bool is_unnamed = value.kind == OBJECT_RECIPE && value.recipe->kind == SPACE_SET;
  if (!is_unnamed && (value.kind != OBJECT_SPACE || !is_per_item(value.space) || value.space.space->kind != SPACE_SET))
    fail(given.at, "only sets can be multiplied together, and this is %s", describe(value));
  if (is_unnamed && !value.recipe->factors.count)
    fail(given.at, "a grid needs a name before it is multiplied; declare it as a set");
  space_list own = is_unnamed ? value.recipe->factors : value.space.space->factors;
  if (!own.count) PUSH(own, value.space.space);
  EACH (set, own) {
    EACH (earlier, *sets)
      if (*earlier == *set)
        fail(given.at, "%s is in this product twice, so a field on it could be on either; declare a second set",
             (*set)->is_axis && !is_unnamed ? value.space.space->name : (*set)->name);
    PUSH(*sets, *set);
  }
}

object multiply_sets(operand a, operand b) {
  space_info product = {.kind = SPACE_SET};
  add_sets(&product.factors, a);
  add_sets(&product.factors, b);
  int axes = 0;
  EACH (set, product.factors) axes += (*set)->is_axis;
  if (axes > MOST_MODAL_AXES) fail(b.at, "a product of grids has at most %d axes", MOST_MODAL_AXES);
  return recipe_object(product);
}

static const space_info *space_argument(const call *c, space_kind kind, const char *wanted) {
  const object given = c->arguments[0].value;
  if (given.kind != OBJECT_SPACE || is_uniform(given.space) || given.space.faces || given.space.space->kind != kind)
    fail_needing(c->arguments[0], c->name, wanted);
  return given.space.space;
}

static int order_argument(const call *c, const space_info *mesh, dg_family family) {
  const int least = family == DG_LOBATTO;
  DG_EACH_SHAPE (each, mesh->shapes) {
    if (!dg_shape_is_tensor(each))
      return as_integer_in(c->arguments[1], format("the order on a %s", dg_shapes[each].name), least,
                           MAX_SIMPLEX_ORDER);
  }
  return as_integer_in(c->arguments[1], least ? "the order with Lobatto points" : "the order", least, MAX_TENSOR_ORDER);
}

static bool uses_simplex(unsigned shapes, dg_shape simplex) {
  DG_EACH_SHAPE (each, shapes) {
    for (int face = 0; face < dg_shapes[each].face_count; face++)
      if (each == simplex || dg_shapes[each].faces[face].shape == simplex) return true;
  }
  return false;
}

// No entries stand for the default nodes.
static dg_matrix own_nodes(const call *c, operand given, const space_info *mesh, dg_shape simplex, int order) {
  if (!is_given(given) || given.value.kind == OBJECT_FAMILY) return (dg_matrix){0};
  const char *name = dg_shapes[simplex].name;
  const tensor nodes = as_reals(given, name);
  if (nodes.shape.rank != 2 || !is_known(nodes))
    fail_needing(given, name, "a constant matrix with a row for each node");
  if (!uses_simplex(mesh->shapes, simplex)) return (dg_matrix){0};
  spend(c->work, (int64_t)size_of(nodes.shape) * 256);
  const dg_matrix matrix = known_matrix(nodes);
  const char *fault = dg_fault_in_nodes(&compiler_arena, simplex, order, matrix);
  if (!fault && simplex == DG_TRI && mesh->element_dim == 3 && !dg_are_symmetric(&compiler_arena, DG_TRI, matrix))
    fault = "the two sides of a face must have the same points, so they need the triangle's six symmetries, to 1e-9";
  if (fault) fail(given.at, "these cannot be the '%s' nodes: %s", name, fault);
  return matrix;
}

static object nodal(const call *c) {
  const space_info *mesh = space_argument(c, SPACE_MESH, "a mesh");
  const operand family = c->arguments[2];
  if (is_given(family) && family.value.kind != OBJECT_FAMILY)
    fail_needing(family, c->name, "'gauss' or 'lobatto' here");
  dg_recipe points = {.family = is_given(family) ? family.value.family : DG_GAUSS, .degree = DG_NODAL};
  points.order = order_argument(c, mesh, points.family);
  points.tri = own_nodes(c, c->arguments[3], mesh, DG_TRI, points.order);
  points.tet = own_nodes(c, c->arguments[4], mesh, DG_TET, points.order);
  return recipe_object((space_info){SPACE_NODAL, mesh, .recipe = points});
}

static object quadrature(const call *c) {
  const object given = c->arguments[0].value;
  if (given.kind == OBJECT_SPACE && is_modal_place(given.space) && !given.space.faces) return modal_quadrature(c);
  const space_info *over = space_argument(c, SPACE_NODAL, "a nodal or modal space");
  if (over->is_stacked)
    fail(c->arguments[0].at, "'quadrature' needs a space without levels; one over %s serves each level of %s",
         over->over->name, over->name);
  const int degree = over->shapes & (1U << DG_TET | 1U << DG_PYRAMID)
                         ? as_integer_in(c->arguments[1], "the degree on a tet or pyramid", 0, MAX_SOLID_DEGREE)
                         : as_integer_in(c->arguments[1], "the degree", 0, MAX_DEGREE);
  return recipe_object((space_info){SPACE_QUADRATURE, over, .recipe.degree = degree});
}

static object points(const call *c) {
  const place over = as_space(c->arguments[0], c->name);
  const bool stacks = c->variant == SPACE_LEVELS && has_geometry(over) && !over.faces && !is_stacked(over);
  if (!is_per_item(over) && !stacks)
    fail_needing(c->arguments[0], c->name,
                 c->variant == SPACE_LEVELS ? "a mesh, a set, or a nodal or quadrature space" : "a mesh or a set");
  if (c->variant == SPACE_LEVELS && over.space->factors.count)
    fail(c->arguments[0].at, "'levels' needs a mesh or a single set, and %s is a %s", over.space->name,
         over.space->is_on_grid ? "grid" : "product");
  const int count = as_integer_in(c->arguments[1], format("the number of %s", c->name), 1, MAX_POINTS);
  if (stacks && over.space->nodal != over.space && !find_stack(over.space->nodal, count))
    fail(c->at, "declare levels(%s, %d) before this, so that the results of operators have a space",
         over.space->nodal->name, count);
  return recipe_object((space_info){c->variant, over.space, .points = count});
}

static object faces(const call *c) {
  const place of = as_space(c->arguments[0], c->name);
  if (!has_faces(of) || of.faces)
    fail_needing(c->arguments[0], c->name,
                 is_uniform(of) || !has_basis(of) ? "a nodal or quadrature space" : "a space on a mesh or a grid");
  return space_object((place){of.space, true});
}

static object grid(const call *c) {
  return recipe_object((space_info){
      SPACE_SET, .coordinate_dim = as_integer_in(c->arguments[0], "the number of axes", 1, MOST_MODAL_AXES)});
}

static object surface(const call *c) {
  const unsigned shapes = as_shapes(c->arguments[0], c->name);
  if (dim_of_shapes(shapes) != 2)
    fail(c->arguments[0].at, "a surface is made of tri and quad, not of %s", dg_shapes[__builtin_ctz(shapes)].name);
  return (object){OBJECT_SURFACE, .surface = shapes};
}

enum { OF_COORDINATES, OF_ELEMENTS };

static object dim_of(const call *c, space_info domain) {
  return tensor_object(number_tensor(c->work, c->variant == OF_ELEMENTS ? domain.element_dim : domain.coordinate_dim));
}

static object dim(const call *c) {
  const operand of = c->arguments[0];
  if (of.value.kind == OBJECT_SHAPE || of.value.kind == OBJECT_LIST || of.value.kind == OBJECT_SURFACE)
    return dim_of(c, as_mesh(of, c->name));
  if (of.value.kind == OBJECT_TENSOR)
    fail(of.at, "'%s' needs a mesh or a space; len(x) is the length of a tensor", c->name);
  if (has_basis(as_space(of, c->name))) return tensor_object(number_tensor(c->work, of.value.space.space->basis.dim));
  const space_info *domain = as_space(of, c->name).space->domain;
  if (domain->kind != SPACE_MESH && !domain->is_on_grid) fail_needing(of, c->name, "a mesh, or a space on one");
  return dim_of(c, *domain);
}

const builtin space_builtins[] = {
    {"nodal", nodal, {"mesh", "order", "family", "tri", "tet"}, 2, 0},
    {"quadrature", quadrature, {"space", "degree"}, 2, 0},
    {"points", points, {"items", "count"}, 2, SPACE_POINTS},
    {"levels", points, {"columns", "count"}, 2, SPACE_LEVELS},
    {"grid", grid, {"axes"}, 1, 0},
    {"faces", faces, {"space"}, 1, 0},
    {"surface", surface, {"shapes"}, 1, 0},
    {"dim", dim, {"space"}, 1, OF_COORDINATES},
    {"element_dim", dim, {"space"}, 1, OF_ELEMENTS},
    {0},
};
