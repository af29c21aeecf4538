#include "backend.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <mlir-c/Target/LLVMIR.h>
#include <string.h>

#include "command/fatal.h"

// A CPU's code is already vectorised, unrolled and ordered as it should be. LLVM's own pipeline would undo some of
// that, and take many times as long; this only folds the loops that run once and tidies the addressing.
static const char tidying[] = "function(lower-expect,instsimplify,simplifycfg,loop(loop-rotate),loop(indvars,loop-"
                              "deletion),simplifycfg,early-cse,adce)";

static LLVMTargetMachineRef create_machine(const processor *cpu) {
  LLVMTargetRef architecture = NULL;
  char *error = NULL;
  if (LLVMGetTargetFromTriple(cpu->triple, &architecture, &error)) fatal("%s", error);
  return LLVMCreateTargetMachine(architecture, cpu->triple, cpu->name, cpu->features, LLVMCodeGenLevelDefault,
                                 LLVMRelocPIC, LLVMCodeModelDefault);
}

// Only what is used is read, and none of it is left visible.
static void link_library(LLVMModuleRef code, const char *path) {
  LLVMMemoryBufferRef buffer = NULL;
  LLVMModuleRef library = NULL;
  char *error = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &error)) fatal("cannot read '%s': %s", path, error);
  if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(code), buffer, &library))
    fatal("'%s' is not LLVM bitcode", path);
  LLVMSetTarget(library, LLVMGetTarget(code));
  LLVMSetDataLayout(library, LLVMGetDataLayoutStr(code));
  for (LLVMValueRef function = LLVMGetFirstFunction(library); function; function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function)) LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
  if (LLVMLinkModules2(code, library)) fatal("'%s' could not be linked", path);
  for (LLVMValueRef function = LLVMGetFirstFunction(code); function; function = LLVMGetNextFunction(function))
    if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage) LLVMSetLinkage(function, LLVMInternalLinkage);
}

static void prepare(LLVMModuleRef code, LLVMTargetMachineRef machine, const processor *cpu, const char *library) {
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetTarget(code, cpu->triple);
  LLVMSetModuleDataLayout(code, layout);
  LLVMDisposeTargetData(layout);
  if (library) link_library(code, library);
  LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(code, library ? "default<O2>" : tidying, machine, settings);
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

static text generate(MlirOperation module, const processor *cpu, const char *library, emit_kind wanted) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef code = mlirTranslateModuleToLLVMIR(module, context);
  if (!code) fatal("the program could not be translated, which is a fault in dgc");
  LLVMTargetMachineRef machine = create_machine(cpu);
  prepare(code, machine, cpu, library);
  const text out = render(code, machine, wanted);
  LLVMDisposeTargetMachine(machine);
  LLVMDisposeModule(code);
  LLVMContextDispose(context);
  return out;
}

text generate_code(MlirOperation module, const processor *cpu, emit_kind wanted) {
  return generate(module, cpu, NULL, wanted);
}

text generate_device_code(MlirOperation module, const char *gpu, const char *libdevice, emit_kind wanted) {
  return generate(module, &(processor){"nvptx64-nvidia-cuda", gpu, ""}, libdevice, wanted);
}
