// Builders and accessors for the field type and for what a module declares (DgDeclarations.td).
#pragma once

#include "element/reference.h"
#include "ir.h"
#include "modal.h"

// Fields --------------------------------------------------------------------------------------------------------------

// Where a field's points are.
typedef struct {
  const char *space; // interned: a space, mesh or set; NULL for a uniform value
  bool faces;
} site;

static inline bool same_site(site a, site b) { return a.space == b.space && a.faces == b.faces; }

MlirType field_type(site at, int components);
site site_of(MlirValue field);
int components_of(MlirValue field);
site site_of_type(MlirType field);
int components_of_type(MlirType field);

// As the user would write it: "V", "faces(V)" or "real".
const char *site_spelling(site at);

// Domains and spaces --------------------------------------------------------------------------------------------------

dg_shape shape_named(const char *name);

// `shapes` has bit s for each shape s.
MlirOperation build_mesh(const builder *at, const char *name, unsigned shapes);
void mesh_set_boundaries(MlirOperation mesh, string_list kinds);
string_list mesh_boundaries(MlirOperation mesh);
// The const that gave a mesh its shapes, so that an error can say which -D to change; or NULL.
void mesh_set_shapes_const(MlirOperation mesh, const char *name);
const char *mesh_shapes_const(MlirOperation mesh);

// Something depends on the order of an element's points, so the plan may not turn elements to line them up.
void mesh_keep_orientations(MlirOperation mesh);
bool mesh_keeps_orientations(MlirOperation mesh);

unsigned mesh_shapes(MlirOperation mesh);
MlirOperation build_set(const builder *at, const char *name);
MlirOperation build_nodal(const builder *at, const char *name, const char *mesh, const dg_recipe *recipe);
MlirOperation build_quadrature(const builder *at, const char *name, const char *nodal, int degree);
MlirOperation build_points(const builder *at, const char *name, const char *domain, int count);
MlirOperation build_levels(const builder *at, const char *name, const char *domain, int count);

const char *symbol_name(MlirOperation declaration);

// `inside` is the module or any op in it, here and below.
MlirOperation find_module(MlirOperation inside);
MlirOperation find_symbol(MlirOperation inside, const char *name);

// What the declaration of a mesh, set or space amounts to.
typedef struct {
  const char *name;
  const char *domain; // its mesh or set; its own name if it is one
  const char *nodal;  // the space of its basis; its own name if it is nodal, and NULL if it has none
  int dim;            // 0 on a set
  unsigned shapes;    // the items of a set have the shape DG_POINT
  dg_recipe recipe;
  const dg_reference *references[DG_SHAPE_COUNT];
  int points; // per item, if no reference element gives them; otherwise 0
  bool has_levels;
  string_list factors; // of its domain, if that is a product
  modal_basis basis;   // of a modal space, or of the one that a quadrature is over
  int axis_points;     // of such a quadrature, whose first axis varies fastest; otherwise 0
} space_info;

static inline bool is_modal(const space_info *space) { return space->basis.dim && !space->axis_points; }
static inline bool is_on_set(const space_info *space) { return space->shapes == 1U << DG_POINT; }
static inline bool is_domain(const space_info *space) { return space->name == space->domain; }

const space_info *find_space(MlirOperation inside, const char *name);
static inline const space_info *space_of(MlirOperation op, MlirValue field) {
  return find_space(op, site_of(field).space);
}

// Per item of one shape, and the most for any shape.
int point_count(MlirOperation inside, site at, dg_shape shape);
int most_points(MlirOperation inside, site at);

// Kernels -------------------------------------------------------------------------------------------------------------

typedef enum { MODE_VALUE, MODE_IN, MODE_OUT, MODE_INOUT } parameter_mode;
enum { MODE_COUNT = MODE_INOUT + 1 };

extern const char *const parameter_modes[MODE_COUNT];

static inline bool is_written(parameter_mode mode) { return mode == MODE_OUT || mode == MODE_INOUT; }

typedef struct {
  const char *name;
  parameter_mode mode;
  MlirType type;
  MlirValue initial, final; // set by kernel_parameters; `final` is null unless it is written
  bool is_plain;
} parameter;

typedef LIST(parameter) parameter_list;

// The body is empty: fill it, and end it with build_yield.
MlirOperation build_kernel(const builder *at, const char *name, parameter_list parameters);
parameter_list kernel_parameters(MlirOperation kernel);
parameter kernel_parameter(MlirOperation kernel, int position);
parameter parameter_of_result(MlirOperation kernel, int result); // an operand of its dg.yield
op_list module_kernels(MlirOperation module);

// What --dg-split lets a GPU's thread hold.
int kernel_registers(MlirOperation kernel, int otherwise);
void kernel_set_registers(MlirOperation kernel, int registers);

// A sentence for the report, on a choice that a pass made or could not make.
__attribute__((format(printf, 2, 3))) void kernel_note(MlirOperation kernel, const char *pattern, ...);
string_list kernel_notes(MlirOperation kernel);

// Hints ---------------------------------------------------------------------------------------------------------------

typedef enum {
  // These have a number.
  HINT_BLOCK,           // of items
  HINT_GRADIENT_FUSION, // 0 or 1
  HINT_THREADS_PER_ELEMENT,
  // These have a subject: a value's name, or METRICS_SUBJECT.
  HINT_STORE,
  HINT_RECOMPUTE,
  HINT_GEMM, // or an operator's name
  HINT_REGISTERS,
  HINT_SHARED,
  HINT_GLOBAL,
  HINT_TOPIC_COUNT
} hint_topic;

extern const char *const hint_topics[HINT_TOPIC_COUNT];

static inline bool has_subject(hint_topic topic) { return topic >= HINT_STORE; }
static inline bool is_for_gpus(hint_topic topic) {
  return topic == HINT_THREADS_PER_ELEMENT || topic >= HINT_REGISTERS;
}

#define METRICS_SUBJECT "metrics"

typedef struct {
  MlirOperation op; // set by kernel_hints
  hint_topic topic;
  const char *subject;
  int64_t number;
  bool settled, met;
} hint;

typedef LIST(hint) hint_list;

void build_hint(const builder *at, const char *kernel, hint wish);
hint_list kernel_hints(MlirOperation kernel);
const hint *find_hint(MlirOperation kernel, hint_topic topic); // the first that is not settled, or NULL
const char *hint_spelling(const hint *wish);
void hint_meet(const hint *wish);

// Warns, with the reason.
__attribute__((format(printf, 2, 3))) void hint_refuse(const hint *wish, const char *pattern, ...);
