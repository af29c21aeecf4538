#include "plan/domain.h"

#include "base/error.h"
#include "plan/alignment.h"

dg_side dg_other_side(const dg_domain *domain, int64_t element, int face) {
  const dg_face *link = dg_face_of(domain->mesh, element, face);
  const bool is_interior = link->neighbor >= 0;
  const int64_t other = is_interior ? link->neighbor : element, position = domain->positions[other];
  return (dg_side){domain->mesh->elements[other].shape, position / domain->lanes, (int)(position % domain->lanes),
                   is_interior ? link->face : face, is_interior ? link->orientation : 0};
}

static bool touches_cut(const dg_mesh *mesh, int64_t element) {
  for (int face = 0; face < dg_shapes[mesh->elements[element].shape].face_count; face++)
    if (dg_is_cut(dg_face_of(mesh, element, face))) return true;
  return false;
}

static const int64_t *with_cuts_first(dg_arena *arena, dg_domain *domain, const int64_t *order) {
  int64_t *moved = DG_NEW(arena, int64_t, domain->count), *next = moved;
  for (const int64_t *element = order; element < order + domain->count; element++)
    if (touches_cut(domain->mesh, *element))
      *next++ = *element, domain->batches[domain->mesh->elements[*element].shape].leading_count++;
  for (const int64_t *element = order; element < order + domain->count; element++)
    if (!touches_cut(domain->mesh, *element)) *next++ = *element;
  return moved;
}

// A pack that touches a cut runs out of turn, so on a CPU such elements share as few packs as they can. Each element
// waits for a pack of its like to fill, which keeps the order local, and the cuts spread over the threads.
static const int64_t *with_cuts_together(dg_arena *arena, const dg_domain *domain, const int64_t *order) {
  enum { KINDS = 2 * DG_SHAPE_COUNT };
  const int lanes = domain->lanes;
  int64_t *moved = DG_NEW(arena, int64_t, domain->count), *next = moved,
          *waiting = DG_NEW(arena, int64_t, KINDS *lanes);
  int counts[KINDS] = {0};
  for (const int64_t *element = order; element < order + domain->count; element++) {
    const int kind = 2 * domain->mesh->elements[*element].shape + touches_cut(domain->mesh, *element);
    waiting[kind * lanes + counts[kind]++] = *element;
    if (counts[kind] < lanes) continue;
    for (int lane = 0; lane < lanes; lane++) *next++ = waiting[kind * lanes + lane];
    counts[kind] = 0;
  }
  for (int kind = 0; kind < KINDS; kind++)
    for (int lane = 0; lane < counts[kind]; lane++) *next++ = waiting[kind * lanes + lane];
  return moved;
}

static void list_cuts(dg_arena *arena, dg_domain *domain) {
  const dg_partition *partition = domain->mesh->partition;
  domain->cut_count = partition->peers[partition->peer_count - 1].end_cut;
  domain->cuts = DG_NEW(arena, dg_side, domain->cut_count);
  for (int64_t element = 0; element < domain->count; element++)
    for (int f = 0; f < dg_shapes[domain->mesh->elements[element].shape].face_count; f++) {
      const dg_face *face = dg_face_of(domain->mesh, element, f);
      if (!dg_is_cut(face)) continue;
      domain->cuts[dg_cut_number(face)] = dg_other_side(domain, element, f);
      domain->cuts[dg_cut_number(face)].orientation = face->orientation;
    }
}

// Roughly: of a scalar field, on an element like the first, at the highest order.
static int64_t element_bytes_of(const dg_module_info *module, const dg_domain_info *info, const dg_mesh *mesh) {
  const dg_space_info *spaces = DG_ITEMS(dg_space_info, module, module->spaces);
  const int64_t index = info - DG_ITEMS(dg_domain_info, module, module->domains);
  int64_t order = 0, points = 1;
  for (uint32_t s = 0; s < module->spaces.count; s++)
    if (spaces[s].domain == index) order = DG_MAX(order, spaces[s].order);
  const bool is_tensor = dg_shape_is_tensor(mesh->elements[0].shape);
  for (int d = 1; d <= mesh->dim; d++) points = is_tensor ? points * (order + 1) : points * (order + d) / d;
  return points * module->real_bytes;
}

static void deal_elements(dg_arena *arena, dg_domain *domain, int64_t element_bytes) {
  const dg_mesh *mesh = domain->mesh;
  const int64_t *order = dg_order_elements(arena, mesh, element_bytes);
  if (mesh->partition && mesh->partition->peer_count)
    order = domain->is_on_device ? with_cuts_first(arena, domain, order) : with_cuts_together(arena, domain, order);
  domain->positions = DG_NEW(arena, int64_t, domain->count);
  domain->places = DG_NEW(arena, int64_t, domain->count);
  for (int64_t place = 0; place < domain->count; place++) {
    const dg_shape shape = mesh->elements[order[place]].shape;
    domain->places[order[place]] = place;
    domain->positions[order[place]] = domain->batches[shape].count++;
    domain->shapes |= 1U << shape;
  }
  DG_EACH_SHAPE (shape, domain->shapes) {
    dg_batch *batch = &domain->batches[shape];
    batch->packs = dg_ceil_div(batch->count, domain->lanes);
    batch->elements = DG_NEW(arena, int64_t, batch->count);
    batch->face_flags = DG_NEW(arena, int32_t, batch->packs);
  }
  for (int64_t element = 0; element < domain->count; element++)
    domain->batches[mesh->elements[element].shape].elements[domain->positions[element]] = element;
}

// A pack may take a face from the other side if, in every lane, that side computes it. A cut face passes for its
// own other side, so it never does.
static int32_t flags_of_face(const dg_domain *domain, dg_shape shape, int64_t pack, int face) {
  bool can_mirror = true;
  for (int lane = 0; lane < domain->lanes; lane++) {
    const int64_t element = dg_element_in_lane(domain, shape, pack, lane);
    if (dg_face_of(domain->mesh, element, face)->neighbor == DG_NO_ELEMENT) return 1 << (DG_BOUNDARY_BITS + face);
    const dg_side other = dg_other_side(domain, element, face);
    const bool is_itself = other.shape == shape && other.pack == pack && other.face == face;
    if (is_itself || domain->batches[other.shape].face_flags[other.pack] >> (DG_MIRRORED_BITS + other.face) & 1)
      can_mirror = false;
  }
  return can_mirror << (DG_MIRRORED_BITS + face);
}

// Greedy, and with the high faces of quads and hexes first: where elements line up, exactly those are mirrored.
static void flag_faces(dg_domain *domain) {
  static const int face_order[DG_MAX_FACES] = {1, 3, 5, 0, 2, 4};
  for (const int *face = face_order; face < face_order + DG_MAX_FACES; face++) {
    DG_EACH_SHAPE (shape, domain->shapes) {
      const dg_batch *batch = &domain->batches[shape];
      for (int64_t pack = 0; *face < dg_shapes[shape].face_count && pack < batch->packs; pack++)
        batch->face_flags[pack] |= flags_of_face(domain, shape, pack, *face);
    }
  }
}

static void init_set(const char *module, int64_t count, dg_domain *domain) {
  if (count < 0 || count > DG_MOST_ITEMS)
    dg_raise(DG_ERROR_ARGUMENT, "%s_create: the set %s cannot have %lld items", module, domain->name, (long long)count);
  domain->count = domain->row_length = count;
  domain->shapes = 1U << DG_POINT;
  domain->batches[DG_POINT] = (dg_batch){count, dg_ceil_div(count, domain->lanes)};
}

void dg_domain_init(dg_arena *arena, const dg_module_info *module, const dg_domain_info *info, dg_argument argument,
                    dg_domain *domain) {
  const char *module_name = DG_ITEMS(char, module, module->name);
  *domain = (dg_domain){DG_ITEMS(char, module, info->name), module->lanes, module->real_bytes, module->is_cuda};
  if (info->shapes == 1U << DG_POINT) {
    init_set(module_name, argument.count, domain);
    return;
  }
  if (!argument.pointer) dg_raise(DG_ERROR_ARGUMENT, "%s_create: the mesh %s is NULL", module_name, domain->name);
  domain->given = dg_mesh_retain(argument.pointer);
  domain->count = domain->given->element_count;
  domain->kinds = dg_bind_mesh(arena, module, info, domain->given);
  domain->rotations = DG_NEW(arena, uint8_t, domain->count);
  domain->mesh = info->keeps_orientations ? domain->given : dg_align_elements(arena, domain->given, domain->rotations);
  if (!domain->count) return;
  deal_elements(arena, domain, element_bytes_of(module, info, domain->mesh));
  flag_faces(domain);
  if (domain->mesh->partition && domain->mesh->partition->peer_count) list_cuts(arena, domain);
}
