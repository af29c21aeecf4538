// The field type, and the domains and spaces that it names.
#include <assert.h>
#include <math.h>
#include <string.h>

#include "cpp/glue.h"
#include "matrices.h"
#include "ops.h"
#include "support/table.h"
#include "support/text.h"

static const char *const families[] = {[DG_GAUSS] = "gauss", [DG_LOBATTO] = "lobatto"};

MlirType field_type(site at, int components) {
  return glue_make_field(ir_context(), (glue_field){ir_string(at.space), at.faces, components});
}

site site_of_type(MlirType field) {
  const glue_field type = glue_open_field(field);
  return (site){ir_as_string(type.space), type.faces};
}

int components_of_type(MlirType field) { return (int)glue_open_field(field).components; }
site site_of(MlirValue field) { return site_of_type(mlirValueGetType(field)); }
int components_of(MlirValue field) { return components_of_type(mlirValueGetType(field)); }

const char *site_spelling(site at) { return !at.space ? "real" : at.faces ? format("faces(%s)", at.space) : at.space; }

dg_shape shape_named(const char *name) {
  DG_EACH_SHAPE (shape, ~0U)
    if (strcmp(dg_shapes[shape].name, name) == 0) return shape;
  assert(!"the verifier admits only known shapes");
  return DG_POINT;
}

MlirOperation build_mesh(const builder *at, const char *name, unsigned shapes) {
  string_list names = {0};
  DG_EACH_SHAPE (shape, shapes) PUSH(names, dg_shapes[shape].name);
  return ir_build(
      at, (op_spec){op_name(OP_MESH), .attributes = {{"sym_name", ir_string(name)}, {"shapes", ir_strings(names)}}});
}

void mesh_set_boundaries(MlirOperation mesh, string_list kinds) { ir_set(mesh, "boundaries", ir_strings(kinds)); }
string_list mesh_boundaries(MlirOperation mesh) { return ir_as_strings(ir_get(mesh, "boundaries")); }

void mesh_set_shapes_const(MlirOperation mesh, const char *name) { ir_set(mesh, "shapes_const", ir_string(name)); }
const char *mesh_shapes_const(MlirOperation mesh) { return ir_as_string(ir_get(mesh, "shapes_const")); }

void mesh_keep_orientations(MlirOperation mesh) { ir_set(mesh, "keeps_orientations", ir_flag(true)); }
bool mesh_keeps_orientations(MlirOperation mesh) { return ir_get(mesh, "keeps_orientations").ptr; }

unsigned mesh_shapes(MlirOperation mesh) {
  const MlirAttribute names = ir_get(mesh, "shapes");
  unsigned shapes = 0;
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(names); i++)
    shapes |= 1U << shape_named(ir_as_string(mlirArrayAttrGetElement(names, i)));
  return shapes;
}

MlirOperation build_set(const builder *at, const char *name) {
  return ir_build(at, (op_spec){op_name(OP_SET), .attributes = {{"sym_name", ir_string(name)}}});
}

MlirOperation build_nodal(const builder *at, const char *name, const char *mesh, const dg_recipe *recipe) {
  return ir_build(at, (op_spec){op_name(OP_NODAL), .attributes = {{"sym_name", ir_string(name)},
                                                                  {"mesh", ir_symbol(mesh)},
                                                                  {"order", ir_integer(recipe->order)},
                                                                  {"family", ir_string(families[recipe->family])},
                                                                  {"tri", dense_attribute(recipe->tri)},
                                                                  {"tet", dense_attribute(recipe->tet)}}});
}

MlirOperation build_quadrature(const builder *at, const char *name, const char *nodal, int degree) {
  return ir_build(at, (op_spec){op_name(OP_QUADRATURE), .attributes = {{"sym_name", ir_string(name)},
                                                                       {"basis", ir_symbol(nodal)},
                                                                       {"degree", ir_integer(degree)}}});
}

MlirOperation build_points(const builder *at, const char *name, const char *domain, int count) {
  return ir_build(at, (op_spec){op_name(OP_POINTS), .attributes = {{"sym_name", ir_string(name)},
                                                                   {"domain", ir_symbol(domain)},
                                                                   {"count", ir_integer(count)}}});
}

MlirOperation build_levels(const builder *at, const char *name, const char *domain, int count) {
  const MlirOperation points = build_points(at, name, domain, count);
  ir_set(points, "levels", ir_flag(true));
  return points;
}

const char *symbol_name(MlirOperation declaration) { return ir_as_string(ir_get(declaration, "sym_name")); }

// The nearest, since MLIR's parser verifies a module inside another.
MlirOperation find_module(MlirOperation inside) {
  while (mlirModuleIsNull(mlirModuleFromOperation(inside))) inside = mlirOperationGetParentOperation(inside);
  return inside;
}

MlirOperation find_symbol(MlirOperation inside, const char *name) {
  EACH_OP (op, ir_body(find_module(inside))) {
    const char *own = symbol_name(op);
    if (own && strcmp(own, name) == 0) return op;
  }
  return (MlirOperation){0};
}

// Reference elements take a while to build, and depend on nothing but this key.
static const dg_reference *shared_reference(dg_shape shape, const dg_recipe *recipe) {
  text key = {0};
  text_print(&key, "%d %d %d %d %d", shape, recipe->order, recipe->family, recipe->degree, recipe->tri.rows);
  text_append(&key, recipe->tri.entries, sizeof(double) * recipe->tri.rows * recipe->tri.columns);
  text_append(&key, recipe->tet.entries, sizeof(double) * recipe->tet.rows * recipe->tet.columns);
  void **reference = table_slot(memo_table("references"), key.bytes, key.length);
  if (!*reference) *reference = (void *)dg_reference_create(&compiler_arena, shape, recipe);
  return *reference;
}

static space_info read_space(MlirOperation op) {
  space_info space = {.domain = symbol_name(op), .shapes = 1U << DG_POINT};
  if (kind_of(op) == OP_MESH) {
    space.shapes = mesh_shapes(op);
    space.dim = dg_shapes[__builtin_ctz(space.shapes)].dim;
  } else if (kind_of(op) == OP_NODAL) {
    space = *find_space(op, ir_as_string(ir_get(op, "mesh")));
    space.nodal = symbol_name(op);
    space.recipe = (dg_recipe){(int)ir_as_integer(ir_get(op, "order"), 0),
                               find_word(ir_as_string(ir_get(op, "family")), families, DG_COUNT(families)),
                               dense_matrix(ir_get(op, "tri")), dense_matrix(ir_get(op, "tet")), DG_NODAL};
  } else if (kind_of(op) == OP_SET) {
    space.factors = ir_as_strings(ir_get(op, "factors"));
  } else if (kind_of(op) == OP_MODAL) {
    space = *find_space(op, ir_as_string(ir_get(op, "domain")));
    space.basis = (modal_basis){(int)ir_as_integer(ir_get(op, "dim"), 0), (int)ir_as_integer(ir_get(op, "order"), 0),
                                strcmp(ir_as_string(ir_get(op, "family")), "tensor") == 0};
    space.points = (int)modes_of(space.basis).count;
  } else if (kind_of(op) == OP_POINTS) {
    space = *find_space(op, ir_as_string(ir_get(op, "domain")));
    space.points = (int)ir_as_integer(ir_get(op, "count"), 0);
    space.has_levels = ir_get(op, "levels").ptr;
  } else if (kind_of(op) == OP_QUADRATURE) {
    space = *find_space(op, ir_as_string(ir_get(op, "basis")));
    space.recipe.degree = (int)ir_as_integer(ir_get(op, "degree"), 0);
    if (space.basis.dim) space.axis_points = space.recipe.degree / 2 + 1;
    if (space.basis.dim) space.points = (int)pow(space.axis_points, space.basis.dim);
  }
  space.name = symbol_name(op);
  if (space.nodal)
    DG_EACH_SHAPE (shape, space.shapes) space.references[shape] = shared_reference(shape, &space.recipe);
  return space;
}

const space_info *find_space(MlirOperation inside, const char *name) {
  const void *key[] = {find_module(inside).ptr, ir_intern(name)};
  space_info *space = table_find(ir_cache(), key, sizeof key);
  if (space) return space;
  const MlirOperation op = find_symbol(inside, name);
  assert(declares_space(kind_of(op)));
  space = NEW(space_info, 1);
  *space = read_space(op);
  return *table_slot(ir_cache(), key, sizeof key) = space;
}

int point_count(MlirOperation inside, site at, dg_shape shape) {
  const dg_reference *reference = at.space ? find_space(inside, at.space)->references[shape] : NULL;
  if (!reference) return at.space ? DG_MAX(find_space(inside, at.space)->points, 1) : 1;
  return at.faces ? reference->face_points.rows : reference->points.rows;
}

int most_points(MlirOperation inside, site at) {
  int most = 1;
  if (at.space)
    DG_EACH_SHAPE (shape, find_space(inside, at.space)->shapes) most = DG_MAX(most, point_count(inside, at, shape));
  return most;
}
