#include "state/scope.h"

enum { CAPTURE_STEPS = 16 };

scope *new_scope(scope *parent) { return COPY((scope){parent}); }

static binding *insert(scope *to, binding *entry) {
  *TABLE_SLOT(&to->by_name, entry->declared.name) = entry;
  PUSH(to->in_order, entry);
  return entry;
}

binding *add_binding(scope *to, binding_kind kind, identifier declared) {
  return insert(to, COPY((binding){.kind = kind, .declared = declared}));
}

void define(binding *name, object value) {
  name->value = value;
  name->is_sound = true;
}

// Names are interned, so the pointer is the key.
binding *find_here(const scope *in, const char *name) { return TABLE_FIND(&in->by_name, name); }

binding *find_binding(const scope *in, const char *name) {
  for (; in; in = in->parent) {
    binding *found = find_here(in, name);
    if (found) return found;
  }
  return NULL;
}

static string_list visible_names(const scope *in) {
  string_list names = {0};
  for (; in; in = in->parent)
    EACH (entry, in->in_order) PUSH(names, (*entry)->declared.name);
  return names;
}

binding *look_up(const scope *in, identifier name) {
  binding *found = find_binding(in, name.name);
  if (!found) fail(name.at, "unknown name '%s'%s", name.name, suggestion(name.name, visible_names(in)));
  if (found->rival) {
    report_error(name.at, "'%s' is ambiguous, because two imported files declare it", name.name);
    report_note(found->rival->declared.at, "one is here");
    report_note(found->declared.at, "and the other here");
    give_up();
  }
  if (found->kind == BINDING_OUTER_VARIABLE) {
    report_error(name.at,
                 "a function cannot use '%s', which is a variable outside it; name its value with a 'let' first",
                 name.name);
    report_note(found->declared.at, "it is declared here");
    give_up();
  }
  if (!found->is_sound) give_up();
  return found;
}

void refuse_duplicate(identifier again, MlirLocation first) {
  report_error(again.at, "'%s' is already declared", again.name);
  report_note(first, "the first '%s' is here", again.name);
  give_up();
}

void require_distinct_formals(const declaration *node) {
  table seen = {0};
  EACH (each, node->formals) {
    const formal *first = TABLE_FIND(&seen, each->declared.name);
    if (first) refuse_duplicate(each->declared, first->declared.at);
    *TABLE_SLOT(&seen, each->declared.name) = each;
  }
}

static void capture_name(scope *captured, binding *entry) {
  if (find_here(captured, entry->declared.name)) return; // a later one hides it
  if (entry->variable)
    add_binding(captured, BINDING_OUTER_VARIABLE, entry->declared);
  else
    insert(captured, entry);
}

scope *capture_names(workspace *work, scope *block) {
  scope *captured = new_scope(NULL);
  for (; !block->is_of_file; block = block->parent) {
    spend(work, CAPTURE_STEPS * block->in_order.count);
    for (int64_t i = block->in_order.count - 1; i >= 0; i--) capture_name(captured, block->in_order.items[i]);
  }
  captured->parent = block;
  return captured;
}

scope *new_file_scope(scope *builtins) { return COPY((scope){new_scope(builtins), .is_of_file = true}); }

static bool is_or_hides(const binding *a, const binding *b) {
  while (a && a->declared.at.ptr != b->declared.at.ptr) a = a->hidden;
  return a;
}

// One name may arrive by several imports. The same declaration is no conflict, nor is one that shadows the other. Two
// that are unrelated are an error only where the name is used.
static void import_name(scope *imports, const binding *incoming) {
  const binding *present = find_here(imports, incoming->declared.name);
  if (present && is_or_hides(present, incoming)) return;
  binding *copy = COPY(*incoming);
  if (present && !is_or_hides(incoming, present)) copy->rival = present;
  insert(imports, copy);
}

void import_names(scope *file, const scope *imported) {
  if (file == imported) return;
  EACH (entry, imported->in_order) import_name(file->parent, *entry);
  // What that file imports comes along, unless it shadows it.
  EACH (entry, imported->parent->in_order) {
    if (find_binding(imported, (*entry)->declared.name) == *entry) import_name(file->parent, *entry);
  }
}
