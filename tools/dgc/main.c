// dgc: compiles a .dg program into an object and a header.
#include <mlir-c/Diagnostics.h>
#include <string.h>

#include "backend.h"
#include "base/error.h"
#include "header.h"
#include "output.h"
#include "passes.h"
#include "pipeline.h"
#include "report/report.h"

static void append_piece(MlirStringRef piece, void *out) { text_append(out, piece.data, piece.length); }

// The front end admits only valid programs, so the passes have nothing but warnings for the user.
static MlirLogicalResult print_from_pass(MlirDiagnostic diagnostic, void *unused) {
  (void)unused;
  text message = {0};
  mlirDiagnosticPrint(diagnostic, append_piece, &message);
  const bool is_error = mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError;
  print_diagnostic(mlirDiagnosticGetLocation(diagnostic), is_error ? "internal error" : "warning",
                   text_string(&message));
  return mlirLogicalResultSuccess();
}

typedef struct {
  int argc;
  char **argv;
  bool succeeded;
} invocation;

typedef struct {
  text code, header, report;
} products;

static bool print_module(MlirOperation module, const options *chosen, products *made) {
  text_print(&made->code, "%s", ir_print(module, chosen->debug_lines));
  return true;
}

static bool compile(MlirOperation module, const options *chosen, const processor *cpu, products *made) {
  set_target(module, &cpu->machine);
  if (!mlirOperationVerify(module)) return false;
  made->header = write_header(module, chosen->source.path);
  if (chosen->emit == EMIT_DG) print_module(module, chosen, made);
  if (chosen->emit == EMIT_DG && !chosen->report) return true;

  if (!plan_kernels(module, chosen)) return false;
  if (chosen->report) made->report = (chosen->report == REPORT_JSON ? report_as_json : report_in_words)(module);
  if (chosen->emit == EMIT_DG) return true;
  if (chosen->emit == EMIT_PLANNED) return print_module(module, chosen, made);

  if (!lower_to_target(module)) return false;
  if (chosen->emit == EMIT_MLIR) return print_module(module, chosen, made);
  if (!lower_to_llvm_dialect(module, chosen)) return false;
  made->code = generate_code(module, cpu, chosen->emit);
  return true;
}

static void write_products(const options *chosen, const products *made) {
  LIST(output_file) files = {0};
  PUSH(files, (output_file){chosen->output, made->code});
  if (chosen->emit == EMIT_OBJECT && !is_stream(chosen->output)) {
    const char *header = with_suffix(chosen->output, ".h");
    if (strcmp(header, chosen->output) == 0)
      fatal("the object cannot be '%s', which is the name of its header", header);
    PUSH(files, (output_file){header, made->header});
  }
  if (chosen->report) PUSH(files, (output_file){"-", made->report});
  write_outputs(files.items, (int)files.count, chosen->source.path);
}

static void run(void *context) {
  invocation *call = context;
  const options chosen = parse_options(call->argc, call->argv);
  const processor cpu = find_processor(&chosen);
  register_passes();
  mlirContextAttachDiagnosticHandler(ir_create_context(), print_from_pass, NULL, NULL);
  const MlirModule module = translate_program(&chosen.source);
  products made = {0};
  call->succeeded = module.ptr && compile(mlirModuleGetOperation(module), &chosen, &cpu, &made);
  if (call->succeeded) write_products(&chosen, &made);
  if (module.ptr) mlirModuleDestroy(module);
}

int main(int argc, char **argv) {
  invocation call = {argc, argv};
  if (dg_guard(run, &call) != DG_OK) fatal("%s", dg_error());
  return !call.succeeded;
}
