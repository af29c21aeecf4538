// Any bytes are either refused with an error, or become a module that verifies.
#include "front.h"
#include "fuzz.h"

// A context takes long to make, but keeps every name and location that it has seen.
static void renew_context(void) {
  enum { INPUTS_PER_CONTEXT = 1000 };
  static MlirContext context;
  static int inputs;
  if (inputs++ % INPUTS_PER_CONTEXT == 0) {
    if (context.ptr) mlirContextDestroy(context);
    context = ir_create_context();
  }
  ir_use_context(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
  renew_context();
  front_request request = {.path = as_file(bytes, count), .target = "openmp", .real_bytes = sizeof(double)};
  PUSH(request.include_dirs, "."); // the seeds import each other
  const MlirModule module = translate_program(&request);
  if (module.ptr) {
    REQUIRE(mlirOperationVerify(mlirModuleGetOperation(module)));
    mlirModuleDestroy(module);
  }
  release_compiler_memory();
  return 0;
}
