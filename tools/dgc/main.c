// dgc: compiles a .dg program into an object and a header.
#include <mlir-c/Diagnostics.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "compile.h"
#include "fatal.h"
#include "out_of_memory.h"
#include "output.h"
#include "passes.h"

static void append_piece(MlirStringRef piece, void *out) { text_append(out, piece.data, piece.length); }

// The front end admits only valid programs, so the passes have nothing but warnings for the user.
static MlirLogicalResult print_from_pass(MlirDiagnostic diagnostic, void *printed) {
  text message = {0};
  mlirDiagnosticPrint(diagnostic, append_piece, &message);
  const bool is_error = mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError;
  const MlirLocation location = mlirDiagnosticGetLocation(diagnostic);
  void **is_printed = TABLE_SLOT((table *)printed, location); // a module may be planned more than once
  if (is_error || !*is_printed)
    print_diagnostic(location, is_error ? "internal error" : "warning", text_string(&message));
  *is_printed = printed;
  return mlirLogicalResultSuccess();
}

typedef struct {
  int argc;
  char **argv;
  bool succeeded;
} invocation;

static void write_products(const options *chosen, const products *made) {
  LIST(output_file) files = {0};
  PUSH(files, (output_file){chosen->output, made->code});
  if (chosen->emit == EMIT_OBJECT && !is_stream(chosen->output)) {
    const char *header = with_suffix(chosen->output, ".h");
    if (strcmp(header, chosen->output) == 0)
      fatal("the object cannot be '%s', which is the name of its header", header);
    PUSH(files, (output_file){header, made->header});
  }
  if (chosen->dependencies)
    PUSH(files, (output_file){chosen->dependencies, dependency_rule(chosen->output, files_read())});
  if (chosen->report) PUSH(files, (output_file){"-", made->report});
  write_outputs(files.items, (int)files.count, files_read());
}

static void run(void *context) {
  invocation *call = context;
  const options chosen = parse_options(call->argc, call->argv);
  const processor cpu = find_processor(&chosen);
  register_passes();
  mlirContextAttachDiagnosticHandler(ir_create_context(), print_from_pass, NEW(table, 1), NULL);
  const MlirModule module = translate_program(&chosen.source);
  products made = {0};
  if (module.ptr && compile(mlirModuleGetOperation(module), &chosen, &cpu, &made)) {
    write_products(&chosen, &made);
    call->succeeded = true;
  }
  if (module.ptr) mlirModuleDestroy(module);
}

int main(int argc, char **argv) {
  invocation call = {argc, argv};
  exit_when_out_of_memory();
  if (dg_guard(run, &call) != DG_OK) fprintf(stderr, "dgc: error: %s\n", dg_error()); // fatal() would allocate
  return !call.succeeded;
}
