// Names and what they stand for. Scopes nest: blocks, a file's own names, those that it imports, the built-ins.
#pragma once

#include "values/object.h"

typedef enum {
  BINDING_BUILTIN,
  BINDING_CONST,
  BINDING_GLOBAL, // any other declaration
  BINDING_LET,
  BINDING_FUNCTION,       // declared in a block
  BINDING_OUTER_VARIABLE, // as such a function sees it
  BINDING_LOCAL,          // a function's parameter, or a loop's name
  BINDING_INPUT,          // a kernel's parameter that it only reads
  BINDING_VARIABLE
} binding_kind;

typedef struct binding {
  binding_kind kind;
  identifier declared;
  bool is_sound; // false if its declaration failed, so that its uses fail in silence
  bool follows_loop;
  object value;
  struct variable *variable;
  const struct binding *hidden; // the imported name that this one shadows
  const struct binding *rival;  // the same name from another import
} binding;

typedef struct scope {
  struct scope *parent;
  bool is_of_file;
  table by_name;
  LIST(binding *) in_order;
} scope;

scope *new_scope(scope *parent);

// The binding is not sound until it is defined.
binding *add_binding(scope *to, binding_kind kind, identifier declared);
void define(binding *name, object value);

binding *find_here(const scope *in, const char *name);
binding *find_binding(const scope *in, const char *name);

// Fails unless the name has one sound meaning.
binding *look_up(const scope *in, identifier name);

_Noreturn void refuse_duplicate(identifier again, MlirLocation first);
void require_distinct_formals(const declaration *node);

// For a function that is declared in a block: the names of the blocks round it as they are now, whatever those go on
// to declare.
scope *capture_names(workspace *work, scope *block);

// A file's scope has one of its own for imports, between it and the built-ins.
scope *new_file_scope(scope *builtins);
void import_names(scope *file, const scope *imported);
