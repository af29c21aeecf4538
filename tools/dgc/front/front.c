// The front end reads the whole program (syntax/), then runs it at compile time (evaluate/), and what is left to do at
// run time becomes the module (emit/).
#include "front.h"

#include "builtins/builtins.h"
#include "program.h"

static void translate(void *context) {
  program *whole = context;
  read_program(whole);
  if (has_errors()) return; // what could not be parsed would be missed everywhere
  whole->builtins = builtin_scope(&whole->work, whole->request->real_bytes);
  declare_program(whole);
  build_schedules(whole);
}

MlirModule translate_program(const front_request *request) {
  forget_files(), forget_errors(); // of an earlier program
  const MlirLocation start = mlirLocationFileLineColGet(ir_context(), ir_ref(request->path), 1, 1);
  program whole = {.request = request,
                   .module = mlirModuleCreateEmpty(start),
                   .work = {.formula = {.location = start}},
                   .stand_ins = mlirBlockCreate(0, NULL, NULL)};
  whole.work.unknown = mlirBlockAddArgument(whole.stand_ins, field_type((site){0}, 1), start);
  attempt(translate, &whole);
  mlirBlockDestroy(whole.stand_ins);
  if (!has_errors()) return whole.module;
  mlirModuleDestroy(whole.module);
  return (MlirModule){NULL};
}
