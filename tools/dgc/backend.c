#include "backend.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <mlir-c/Target/LLVMIR.h>
#include <string.h>

// The code is already vectorised, unrolled and ordered as it should be. LLVM's own pipeline would undo some of that,
// and take many times as long; this only folds the loops that run once and tidies the addressing.
static const char tidying[] =
    "function(instsimplify,simplifycfg,loop(loop-rotate),loop(indvars,loop-deletion),simplifycfg,early-cse,adce)";

static LLVMTargetMachineRef create_machine(const processor *cpu) {
  LLVMTargetRef architecture = NULL;
  char *error = NULL;
  if (LLVMGetTargetFromTriple(cpu->triple, &architecture, &error)) fatal("%s", error);
  return LLVMCreateTargetMachine(architecture, cpu->triple, cpu->name, cpu->features, LLVMCodeGenLevelDefault,
                                 LLVMRelocPIC, LLVMCodeModelDefault);
}

static void prepare(LLVMModuleRef code, LLVMTargetMachineRef machine, const processor *cpu) {
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetTarget(code, cpu->triple);
  LLVMSetModuleDataLayout(code, layout);
  LLVMDisposeTargetData(layout);
  LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(code, tidying, machine, settings);
  if (error) fatal("%s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(settings);
}

static text render(LLVMModuleRef code, LLVMTargetMachineRef machine, emit_kind wanted) {
  text out = {0};
  if (wanted == EMIT_LLVM) {
    char *printed = LLVMPrintModuleToString(code);
    text_append(&out, printed, strlen(printed));
    LLVMDisposeMessage(printed);
    return out;
  }
  LLVMMemoryBufferRef buffer = NULL;
  char *error = NULL;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, code, wanted == EMIT_OBJECT ? LLVMObjectFile : LLVMAssemblyFile,
                                          &error, &buffer))
    fatal("%s", error);
  text_append(&out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return out;
}

text generate_code(MlirOperation module, const processor *cpu, emit_kind wanted) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef code = mlirTranslateModuleToLLVMIR(module, context);
  if (!code) fatal("the program could not be translated, which is a fault in dgc");
  LLVMTargetMachineRef machine = create_machine(cpu);
  prepare(code, machine, cpu);
  const text out = render(code, machine, wanted);
  LLVMDisposeTargetMachine(machine);
  LLVMDisposeModule(code);
  LLVMContextDispose(context);
  return out;
}
