// Whether a mesh suits a program: its shapes, and a kind for each of its boundary faces.
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "plan/domain.h"

typedef struct {
  char text[400];
} word_list;

static void add_word(word_list *list, const char *separator, const char *word) {
  const size_t used = strlen(list->text);
  snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? separator : "", word);
}

// As the language writes it: hex, or [tri,quad].
static word_list spell_shapes(unsigned shapes) {
  word_list names = {0}, bracketed = {"["};
  DG_EACH_SHAPE (shape, shapes) add_word(&names, ",", dg_shapes[shape].name);
  add_word(&bracketed, "", names.text);
  add_word(&bracketed, "", "]");
  return __builtin_popcount(shapes) > 1 ? bracketed : names;
}

static void check_shapes(const dg_module_info *module, const dg_domain_info *info, const dg_mesh *mesh) {
  const dg_element *stranger = NULL;
  unsigned present = mesh->partition ? mesh->partition->shapes : 0;
  for (const dg_element *element = mesh->elements; element < mesh->elements + mesh->element_count; element++) {
    present |= 1U << element->shape;
    if (!stranger && !(info->shapes >> element->shape & 1)) stranger = element;
  }
  if (!stranger) return;
  const bool has_const = info->shapes_const.count;
  dg_raise(DG_ERROR_MESH, "%s: element %lld is a %s, but %s was compiled for %s; %s%s%s%s'", mesh->source,
           (long long)stranger->tag, dg_shapes[stranger->shape].name, DG_ITEMS(char, module, module->name),
           spell_shapes(info->shapes).text, has_const ? "compile it with -D '" : "declare 'mesh ",
           DG_ITEMS(char, module, has_const ? info->shapes_const : info->name), has_const ? "=" : " = ",
           spell_shapes(present).text);
}

static _Noreturn void refuse_boundary(const dg_module_info *module, const dg_domain_info *info, const dg_mesh *mesh,
                                      long long tag, int group) {
  if (group == DG_NO_GROUP)
    dg_raise(DG_ERROR_MESH,
             "%s: element %lld has a boundary face that is in no group and is not periodic, so it has no kind",
             mesh->source, tag);
  const char *name = DG_ITEMS(char, module, module->name);
  const dg_group *own = &mesh->groups[group];
  if (!info->boundaries.count)
    dg_raise(DG_ERROR_MESH,
             "%s: element %lld has a boundary face in group '%s', but %s has no kinds of boundary; declare one with "
             "'boundary', or make the mesh periodic",
             mesh->source, tag, own->name, name);
  word_list kinds = {0};
  for (uint32_t k = 0; k < info->boundaries.count; k++)
    add_word(&kinds, ", ", DG_ITEMS(char, module, DG_ITEMS(dg_span, module, info->boundaries)[k]));
  dg_raise(DG_ERROR_MESH,
           "%s: element %lld has a boundary face in group '%s', but %s has no kind '%s'; give the group one of its "
           "kinds (%s) with dg_mesh_map_boundary",
           mesh->source, tag, own->name, name, own->kind ? own->kind : own->name, kinds.text);
}

int *dg_bind_mesh(dg_arena *arena, const dg_module_info *module, const dg_domain_info *info, const dg_mesh *mesh) {
  check_shapes(module, info, mesh);
  int *kinds = DG_NEW(arena, int, mesh->group_count);
  for (int g = 0; g < mesh->group_count; g++) {
    const char *wanted = mesh->groups[g].kind ? mesh->groups[g].kind : mesh->groups[g].name;
    for (uint32_t k = 0; k < info->boundaries.count; k++)
      if (strcmp(wanted, DG_ITEMS(char, module, DG_ITEMS(dg_span, module, info->boundaries)[k])) == 0)
        kinds[g] = (int)k + 1;
  }
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int f = 0; f < dg_shapes[mesh->elements[element].shape].face_count; f++) {
      const dg_face *face = dg_face_of(mesh, element, f);
      if (face->neighbor == DG_NO_ELEMENT && (face->group == DG_NO_GROUP || !kinds[face->group]))
        refuse_boundary(module, info, mesh, mesh->elements[element].tag, face->group);
    }
  return kinds;
}
