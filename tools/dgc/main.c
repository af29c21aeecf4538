// dgc: the driver.
#include <stdio.h>

#include "base/error.h"
#include "options.h"
#include "output.h"

int main(int argc, char **argv) {
  const options chosen = parse_options(argc, argv);
  ir_create_context();
  const MlirModule module = translate_program(&chosen.source);
  if (!module.ptr || !mlirOperationVerify(mlirModuleGetOperation(module))) return 1;
  output_file file = {chosen.output};
  text_print(&file.contents, "%s", ir_print(mlirModuleGetOperation(module), chosen.debug_lines));
  write_outputs(&file, 1, chosen.source.path);
}
